export const searchSchema = "";
