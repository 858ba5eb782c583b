#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "collect/slicer.h"
#include "core/random.h"
#include "engine/online/watch.h"
#include "model/spec_format.h"

namespace heddle::testing {
namespace {

const std::vector<std::string> kCalls{"open", "close", "lock", "unlock", "read"};
constexpr const char* kSpec =
    "end z\nn -> a on open\na -> a on read\na -> b on lock\nb -> b on read\nb -> a on unlock\na -> "
    "z on close\n";

std::string catalog_line() {
  nlohmann::json module = nlohmann::json::parse(
      R"({"protocols": [{"name": "p", "foreign": false, "creates": true, "hashes": {}, "functions": []}], "strings": ["f"]})");
  for (std::size_t i = 0; i < kCalls.size(); ++i) {
    module["calls"].push_back({{"protocol", 0},
                               {"function", kCalls[i]},
                               {"event", kCalls[i]},
                               {"pure", false},
                               {"role", i == 0   ? "create"
                                        : i == 1 ? "destroy"
                                                 : "use"},
                               {"fields", nlohmann::json::array()}});
    module["sites"].push_back({i, 0, i + 1, 1, 0});
  }
  return module.dump();
}

/// Without a learned model a watch gives no shortcuts, which makes it the oracle.
struct Daemon final : Keeper {
  explicit Daemon(bool has_shortcuts) : has_learned(has_shortcuts) {
    budget.update_limits(1);
    renew();
  }

  void renew() {
    only_track.set_standards({has_learned ? std::make_shared<const Model>(checked[0]) : nullptr});
  }

  Service& service(const std::string& /*name*/) override { return only_service; }
  Track& track(Service& /*service*/, const std::string& /*protocol*/) override {
    return only_track;
  }
  void report(Finding finding) override { findings[finding.key()] += finding.count; }
  void tell(const std::string& /*sentence*/) override {}

  bool has_learned;
  std::vector<Model> checked{to_model(parse_spec(std::string("protocol p\n") + kSpec, ""))};
  Service only_service{"s"};
  Track only_track{only_service, "p"};
  Budget budget;
  Watch watch{only_service, *this, checked, budget};
  Slicer slicer{watch, [this] { return watch.catalog.add_module(catalog_line()); }, false};
  std::map<std::string, std::uint64_t> findings;
};

TEST(Shortcuts, ChangeNoFindingAndNoCount) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    Daemon quick(true);
    Daemon slow(false);
    std::vector<std::size_t> last(1 + random.below(600), 1);
    std::vector<bool> is_locked(last.size());
    for (int round = 0; round < 60; ++round) {
      std::vector<wire::Record> records;
      for (int i = 0; i < 500; ++i) {
        const std::size_t object = random.below(last.size());
        std::size_t call = last[object] == 1    ? 0
                           : random.chance(0.7) ? 4
                           : is_locked[object]  ? 3
                           : random.chance(0.3) ? 1
                                                : 2;
        if (random.chance(0.003)) call = random.below(kCalls.size());
        last[object] = call;
        is_locked[object] = call == 2 || (call == 4 && is_locked[object]);
        const std::uint64_t word =
            (call + 1) << wire::kSiteShift |
            (random.chance(0.001) ? std::uint64_t{1} << wire::kLostShift : 0);
        const bool is_announced = call != 0 && seed % 2 == 0;
        if (is_announced) records.push_back({object, wire::with_phase(word, wire::Phase::kEnter)});
        records.push_back({object, wire::with_phase(word, is_announced ? wire::Phase::kLeave
                                                                       : wire::Phase::kWhole)});
      }
      const bool has_new_model = random.chance(0.05);
      for (Daemon* daemon : {&quick, &slow}) {
        daemon->slicer.take(0, records);
        daemon->slicer.flush();
        daemon->slicer.revisit();
        if (has_new_model) daemon->renew();
        daemon->watch.exchange();
      }
    }
    for (Daemon* daemon : {&quick, &slow}) {
      daemon->slicer.finish(true);
      daemon->watch.exchange();
      EXPECT_EQ(daemon->only_track.live_objects, 0) << seed;
      EXPECT_EQ(daemon->budget.objects, 0) << seed;
    }
    EXPECT_GT(slow.findings.size(), 2);
    EXPECT_EQ(quick.findings, slow.findings) << seed;
    EXPECT_EQ(quick.only_track.events, slow.only_track.events) << seed;
  }
}

}  // namespace

}  // namespace heddle::testing
