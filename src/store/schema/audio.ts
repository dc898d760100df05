export const audioSchema = "";
