export * from "@longhaul/commerce";
