/**
 * Thresholds for the CAM++ voiceprint model, set on the tuning half of the speakers in `bench/speakers`.
 * Odds are natural logarithms.
 */
export const tuning = {
  /** With this much speech, a voiceprint is half voice and half chance. */
  halfReliableMs: 1500,
  /** Cosines between ample voiceprints of one person, and of two people who sound rather alike. */
  sameCosine: 0.9,
  otherCosine: 0.2,
  cosineSpread: 0.13,

  /** The turn model's chance above which a person speaks. */
  speakingChance: 0.5,
  /** A breath has less than this share of the power around it, or is a gap longer than `pauseMs`. */
  pauseLoudness: 0.05,
  pauseMs: 100,
  shortestCutMs: 600,
  longestPieceMs: 2500,

  /** The odds that one person goes on, when the turn model says so, says so across a breath, or says not. */
  sameThreadOdds: 4,
  afterPauseOdds: 0.7,
  otherThreadOdds: -0.5,
  /** The chance that a turn is by nobody heard so far. */
  newcomerShare: 0.2,
  shortestTurnMs: 600,

  /** Below these odds a turn is not the closest voice's, and with this much speech it starts a new one. */
  strangerOdds: -0.7,
  newVoiceMs: 1100,

  /** In the pass: groups merge above these odds, and only runs of `shortestVoiceMs` can start one. */
  mergeOdds: 2,
  shortestVoiceMs: 700,
  /** A group with less speech than this, or this share, may be a known voice that sounded odd for a moment. */
  minorVoiceMs: 5000,
  minorVoiceShare: 0.01,
  oddMomentEveryMs: 10_000,
  /** The odds that each unit of cosine with overlapping speech gives a voice. */
  blendOdds: 20,
  /** A turn goes on across a shorter pause. */
  turnPauseMs: 300,

  /** A lasting voiceprint needs this much speech, which must be this share of all that is under the label. */
  enrolAfterMs: 3000,
  enrolShare: 0.7,
  /** A name needs this much speech, this cosine and this lead over anyone else. It is withdrawn `nameSlack` lower. */
  nameAfterMs: 2000,
  nameCosine: 0.64,
  nameMargin: 0.08,
  nameSlack: 0.04,
};
