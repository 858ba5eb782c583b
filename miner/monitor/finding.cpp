#include "monitor/finding.h"

#include "core/ids.h"
#include "core/sort_unique.h"

namespace heddle {

std::string Finding::key() const {
  return fmt::format("{} {} {} {} {}", index(kind), service, protocol, event, where.text());
}

const Finding& FindingList::add(Finding finding) {
  const auto [entry, is_new] = positions_.try_emplace(finding.key(), findings_.size());
  if (is_new) {
    findings_.push_back(std::move(finding));
  } else {
    Finding& known = findings_[entry->second];
    known.count += finding.count;
    known.is_accepted = known.is_accepted && finding.is_accepted;
    known.tests.insert(known.tests.end(), finding.tests.begin(), finding.tests.end());
    sort_unique(known.tests);
  }
  return findings_[entry->second];
}

}  // namespace heddle
