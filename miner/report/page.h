#pragma once

#include "model/diff.h"
#include "monitor/finding.h"

namespace heddle {

/// One protocol on a page.
struct Section {
  std::string title;
  std::vector<std::pair<std::string, std::string>> facts;
  const Model* model = nullptr;
  std::string picture;  ///< From `to_inline_svg`.
  std::string drift_title;
  ModelDiff drift;
  std::vector<Finding> findings;
  /// If any, one for each finding.
  std::vector<std::int64_t> ids;
};

struct PageOptions {
  bool is_live = false;        ///< It fetches itself again every few seconds.
  bool shows_sources = false;  ///< It quotes the files that the findings name.
};

/// The model's picture, or a sentence on why there is none, as HTML.
std::string to_inline_svg(const Model& model);

/// One file that needs no network.
std::string to_page(std::string_view title, std::span<const Section> sections, PageOptions options);
std::string to_page(const Model& model);

}  // namespace heddle
