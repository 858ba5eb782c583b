#include "learn/mine.h"

#include "automata/minimize.h"
#include "learn/cover.h"
#include "learn/dsm_im/dsm_im.h"
#include "learn/ktails.h"

namespace heddle {
std::vector<std::string> miner_names() { return {"auto", "dsm-im", "ktails"}; }
Mined mine(const Corpus& unsorted, const MiningOptions& options) {
  const SortedCorpus sorted = sort_corpus(unsorted);
  const Corpus& corpus = sorted.corpus;
  const Dfa dfa =
      options.miner == "ktails" ? learn_ktails(corpus, options.k) : learn_dsm_im(corpus, options);
  return {
      {.miner = options.miner, .alphabet = corpus.alphabet, .dfa = minimize(cover(dfa, corpus))},
      {}};
}
}  // namespace heddle
