/** Thresholds for the CAM++ voiceprint model. Odds are natural logarithms. */
export const tuning = {
  halfReliableMs: 1000,
  sameCosine: 0.85,
  otherCosine: 0.2,
  cosineSpread: 0.13,
  sameThreadOdds: 4,
  otherThreadOdds: -1,
  shortestTurnMs: 500,
  newVoiceOdds: -2,
  newVoiceMs: 800,
  mergeOdds: 0,
  minorVoiceMs: 5000,
  minorVoiceOdds: -3,
  shortestVoiceMs: 800,
  nameAfterMs: 2500,
  nameCosine: 0.62,
  nameMargin: 0.08,
};
