export const chosenTheme = (): string => localStorage.getItem("theme") ?? "system";

export function applyTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
}

export function chooseTheme(theme: string): void {
  localStorage.setItem("theme", theme);
  applyTheme(theme);
}
