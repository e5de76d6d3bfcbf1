/** The release of muxbus that this source builds. */
export const VERSION: string = "0.5.0";
