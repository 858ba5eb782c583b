#include "monitor/finding.h"

#include "core/ids.h"

namespace heddle {

std::string Finding::key() const {
  return fmt::format("{} {} {} {} {}", index(kind), service, protocol, event, where.text());
}

void FindingList::add(Finding finding) {
  const auto [entry, is_new] = positions_.try_emplace(finding.key(), findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else {
    findings_[entry->second].count += finding.count;
  }
}

}  // namespace heddle
