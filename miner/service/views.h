#pragma once

#include "engine/online/drain.h"
#include "service/fleet/member.h"
#include "service/mining.h"

namespace heddle {

std::string spell_sampling(wire::Sampling sampling);

/// What a daemon shows of itself. For any thread.
class Views {
 public:
  /// A fleet's host has no mining, its miner no drain, and a daemon on its own no member.
  Views(Registry& registry, const FindingLog& findings, const Drain* drain, const Mining* mining,
        const Member* member)
      : registry_(registry), findings_(findings), drain_(drain), mining_(mining), member_(member) {}

  /// In Prometheus's text format.
  std::string metrics() const;
  /// Empty if it is healthy.
  std::string ailment() const;

  std::string status_text() const;
  std::string status_json() const;
  std::string findings_json() const;
  /// `version` is "learned", "enforced" or a number.
  Model model(std::string_view protocol, std::string_view version) const;
  std::string diff_json(std::string_view protocol, std::string_view from,
                        std::string_view to) const;
  std::string page();

 private:
  Registry& registry_;
  const FindingLog& findings_;
  const Drain* drain_;
  const Mining* mining_;
  const Member* member_;
  std::mutex pictures_mutex_;
  std::map<const Track*, std::pair<std::shared_ptr<const Model>, std::string>> pictures_;
};

}  // namespace heddle
