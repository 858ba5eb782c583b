#pragma once

#include "engine/judge.h"
#include "engine/online/track.h"

namespace heddle {

/// What the online engine needs of whoever keeps its results. Each call must be quick.
class Keeper {
 public:
  virtual ~Keeper() = default;

  /// Both live as long as the keeper. `track` throws if there are too many.
  virtual Service& service(const std::string& name) = 0;
  virtual Track& track(Service& service, const std::string& protocol) = 0;
  virtual void report(Finding finding) = 0;
  virtual void tell(const std::string& sentence) = 0;
};

/// The memory that all watches share.
struct Budget {
  std::size_t objects = 0;  ///< With the tombstones.
  std::size_t live_objects = 0;
  SliceLimits limits{};

  /// The more objects there are, the less of each is kept.
  void update_limits(std::size_t processes);
};

/// Judges a service's objects as they go, and passes on what is fit to learn from.
class Watch final : public SliceSink {
 public:
  /// Each of `checked` is enforced on the protocol that it describes, besides the promoted model.
  Watch(Service& service, Keeper& keeper, std::span<const Model> checked, Budget& budget)
      : service_(service), keeper_(keeper), checked_(checked), budget_(budget) {}

  std::uint64_t begin(ProtocolId protocol) override;
  bool take(const Slice& slice) override;
  const SliceLimits& limits() const override { return budget_.limits; }
  wire::Sampling sampling() const override { return service_.sampling; }
  void count_lost(std::uint64_t events) override { service_.lost_events += events; }
  void note_trouble(const std::string& sentence) override;

  Shortcuts::State state_of(ProtocolId protocol, const Bookmark* bookmark) override;
  Shortcuts::State follow(Shortcuts::State from, StepId step) override;
  void take_whole(ProtocolId protocol, Steps earlier,
                  std::span<const std::uint16_t> latest) override;
  void count_events(ProtocolId protocol, std::uint64_t events) override {
    lanes_[index(protocol)]->events += events;
  }

  /// Passes on findings, counts and material, and takes up new standards.
  /// Returns whether material is left.
  bool exchange();

  Service& service() const { return service_; }

 private:
  /// The step, the kind, whether it is an end, and the deadline.
  using FaultKey = std::tuple<StepId, FindingKind, bool, std::optional<std::uint32_t>>;

  struct Known {
    Finding finding;  ///< Its count is of those not yet passed on.
    bool is_accepted;
  };
  struct Lane {
    Track& track;
    Transcriber transcriber;
    std::shared_ptr<const Standards> standards;
    CallHashes hashes;
    std::uint32_t epoch = 0;
    /// The enforced models, and last the learned one, which is empty until there is one.
    std::vector<Judge> judges;
    absl::flat_hash_map<FaultKey, Known> findings;
    /// By object and judge.
    absl::flat_hash_map<std::uint64_t, std::vector<Timekeeper::Running>> deadlines;
    Shortcuts::State start = Shortcuts::kNone;
    std::uint64_t whole_objects = 0;  ///< Since the last exchange.
    std::uint64_t events = 0;
    std::int64_t live_objects = 0;
  };

  using Beliefs = decltype(Bookmark::beliefs);

  Shortcuts::State state_for(ProtocolId protocol, const Beliefs& beliefs);
  void adopt_standards(ProtocolId protocol, Lane& lane);
  void judge(const Slice& slice, Steps life, bool ends, Lane& lane);
  void learn(const Slice& slice, Steps life, bool ends, Lane& lane);
  /// Returns whether it counts, which an accepted one does not.
  template <class Explain>
  bool note(Lane& lane, const FaultKey& key, Explain explain);

  Service& service_;
  Keeper& keeper_;
  std::span<const Model> checked_;
  Budget& budget_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<StepId> lesson_;
  std::uint64_t serials_ = 0;
  absl::flat_hash_map<std::pair<ProtocolId, Beliefs>, Shortcuts::State> states_;
  std::vector<Beliefs> beliefs_;  ///< By row of the shortcuts.
};

}  // namespace heddle
