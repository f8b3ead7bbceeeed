import { harmless } from "@longhaul/core";

export function escapeHtml(text: string): string {
  return harmless(text).replace(/[&<>"']/g, (found) => `&#${found.charCodeAt(0)};`);
}

export function escapeMarkdown(text: string): string {
  return harmless(text)
    .replace(/[\\`*_[\]<>|&~$]/g, "\\$&")
    .replace(/^[#+-]|^(\d+)\.(?!\d)/, (found, digits?: string) => (digits ? `${digits}\\.` : `\\${found}`));
}
