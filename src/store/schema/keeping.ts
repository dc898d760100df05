export const keepingSchema = "";
