#include "monitor/finding.h"

#include "core/ids.h"

namespace heddle {

void FindingList::add(Finding finding) {
  std::string key = fmt::format("{} {} {} {}", index(finding.kind), finding.protocol, finding.event,
                                finding.where.text());
  const auto [entry, is_new] = positions_.try_emplace(std::move(key), findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else {
    findings_[entry->second].count += finding.count;
  }
}

}  // namespace heddle
