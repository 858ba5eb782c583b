#pragma once

#include "rules/adjacency.h"

namespace heddle {

/// The beginnings of a few traces that together show every adjacent pair of all beginnings.
/// Greedy set cover by new pairs for each event, so that short traces win.
std::vector<Piece> sample_covering_pairs(const Corpus& corpus, const Adjacency& pairs);

}  // namespace heddle
