/** The release of muxbus that this source builds. */
export const VERSION: string = "0.6.2";
