export const LOOKS = ['faithful', 'reading'] as const;
export type Look = (typeof LOOKS)[number];

/** The shipped model of each look. */
export const SHIPPED: Record<Look, string> = { faithful: 'compact', reading: 'reading' };
