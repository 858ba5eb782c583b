#pragma once

#include <thread>

#include "engine/online/student.h"
#include "service/registry.h"

namespace heddle {

/// One protocol that this daemon mines.
struct Desk {
  Student student;
  std::optional<Model> unsaved_model;
  bool is_saved = true;
  Student::Clock::time_point saved_at;
  Student::Clock::time_point studied_at;

  void absorb(const Material& batch) {
    is_saved = false;
    student.absorb(batch, Student::Clock::now());
  }
};

using Desks = std::map<Registry::Protocol*, Desk>;

/// Where traces to learn from come from, and where a corpus is kept. Both calls may throw.
class Supply {
 public:
  virtual ~Supply() = default;

  /// Adds and removes desks, and gives them what has come.
  virtual void gather(Desks& desks) = 0;
  virtual void store(Registry::Protocol& protocol, const Student& student) = 0;
};

/// The thread that mines every protocol in turn, the most urgent first, below everyone's priority.
class Mining {
 public:
  Mining(Supply& supply, Registry& registry, MiningOptions options);

  /// Of the last write, if it failed.
  std::string failure() const;

 private:
  void work(const std::stop_token& stop);
  void gather();
  bool study_one();
  void save(Registry::Protocol& protocol, Desk& desk, bool is_last);

  Supply& supply_;
  Registry& registry_;
  MiningOptions options_;
  Desks desks_;
  std::string last_complaint_;
  mutable std::mutex mutex_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace heddle
