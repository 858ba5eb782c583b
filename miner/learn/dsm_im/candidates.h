#pragma once

#include "learn/options.h"
#include "rules/adjacency.h"

namespace heddle {

/// Trains the Transformer, describes each prefix of a sample of the traces by its predictions and
/// by the events that it holds, and clusters the prefixes into states: by k-means and by Ward's
/// method for 2 to 15 clusters, and by DBSCAN. A clustering that blows up when it is made
/// deterministic is left out.
std::vector<Dfa> cluster_candidates(const Corpus& corpus, const Adjacency& pairs,
                                    const MiningOptions& options);

}  // namespace heddle
