#pragma once

#include "engine/online/track.h"
#include "service/database.h"

namespace heddle {

/// The numbered models of one track. Each change is stored first, and takes effect only then.
class Versions {
 public:
  struct Version {
    std::int64_t number;
    std::string origin;  ///< "learned" or "accepted".
    std::int64_t made_at;
  };
  /// Zero means that there is none.
  struct Current {
    std::int64_t learned = 0;
    std::int64_t enforced = 0;
  };

  Versions(Database& database, Track& track) : database_(database), track_(track) {}
  void load();

  /// A model of the same language as the last one, with newer evidence, keeps its number unless
  /// that was promoted. Returns the number if it is new.
  std::optional<std::int64_t> add_learned(const Model& model);
  /// The learned one by default. Each of these returns the version that is then enforced.
  std::int64_t promote(std::optional<std::int64_t> number);
  std::int64_t roll_back();
  /// That event in that function is no finding from now on, and the enforced model gains its edge.
  std::int64_t accept(const Finding& finding);

  /// All that is stored, to be shared with a fleet.
  struct Snapshot {
    std::vector<std::pair<Version, std::string>> models;  ///< With their JSON.
    std::vector<std::int64_t> promotions;
    std::set<std::pair<std::string, std::string>> accepted;
  };
  Snapshot snapshot() const;
  void restore(const Snapshot& snapshot);

  Current current() const { return {learned_, enforced_}; }
  std::vector<Version> list() const;
  Model model(std::int64_t number) const;

 private:
  std::int64_t number_from(std::string_view query) const;
  void insert(std::int64_t number, std::string_view origin, const Model& model);
  void push(std::int64_t number);
  void change(const std::function<void()>& work);

  Database& database_;
  Track& track_;
  mutable std::recursive_mutex mutex_;
  std::atomic<std::int64_t> learned_;
  std::atomic<std::int64_t> enforced_;
};

}  // namespace heddle
