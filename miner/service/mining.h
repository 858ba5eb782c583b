#pragma once

#include <thread>

#include "engine/online/student.h"
#include "service/registry.h"

namespace heddle {

/// The thread that mines every protocol in turn, the most urgent first, below everyone's priority.
class Mining {
 public:
  Mining(Database& database, Registry& registry, MiningOptions options);

  /// Of the last write, if it failed.
  std::string failure() const;

 private:
  struct Desk {
    Student student;
    std::optional<Model> unsaved_model;
    bool is_saved = true;
    Student::Clock::time_point saved_at;
    Student::Clock::time_point studied_at;
  };

  void work(const std::stop_token& stop);
  void gather();
  bool study_one();
  void save(Registry::Protocol& protocol, Desk& desk, bool is_last);

  Database& database_;
  Registry& registry_;
  MiningOptions options_;
  std::map<Registry::Protocol*, Desk> desks_;
  mutable std::mutex mutex_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace heddle
