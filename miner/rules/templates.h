#pragma once

#include <string_view>

#include <array>

#include "rules/rule.h"

namespace heddle {

/// The two-event templates of SpecForge. DSM-IM's PS-AF, PS-NF and PS-AP are the last three.
enum class Template : std::uint8_t {
  kAlwaysFollowed,             ///< AF: G(a -> XF b)
  kNeverFollowed,              ///< NF: G(a -> XG !b)
  kAlwaysPreceded,             ///< AP: !a W b
  kAlwaysImmediatelyFollowed,  ///< AIF: G(a -> X b)
  kNeverImmediatelyFollowed,   ///< NIF: G(a -> X !b)
  kAlwaysImmediatelyPreceded,  ///< AIP: !a & G(X a -> b)
};

inline constexpr std::array<std::string_view, 6> kTemplateNames{"AF",  "NF",  "AP",
                                                                "AIF", "NIF", "AIP"};

Rule instantiate(Template kind, EventId a, EventId b, std::size_t event_count);

}  // namespace heddle
