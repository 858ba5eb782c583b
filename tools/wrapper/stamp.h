/* Puts the wrapper's settings into the preprocessed text, which ccache hashes. Merely naming
   __TIME__ here keeps ccache from skipping that step. */
#line 1 HEDDLE_STAMP
