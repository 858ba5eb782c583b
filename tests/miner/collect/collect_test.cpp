// The reader's rules, on rings that the test writes itself.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include "collect/slicer.h"
#include "core/random.h"
#include "engine/recording.h"

namespace heddle::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using wire::Phase;

constexpr std::size_t kRings = 4;
enum Call : std::uint8_t { kOpen = 1, kUse, kClose };

Descriptor make_file() {
  Descriptor file(memfd_create("rings", MFD_ALLOW_SEALING));
  EXPECT_EQ(ftruncate(file.get(), wire::ring_offset(kRings)), 0);
  fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK);
  return file;
}

class Reader : public ::testing::Test {
 protected:
  Reader() {
    file.header().ring_count = kRings;
    file.update_rings();
  }

  std::vector<SiteId> sites() {
    return recording.catalog.add_module(
        R"({"strings": ["a.c"], "sites": [[0,0,1,1,0], [1,0,2,1,0], [2,0,3,1,0]],
      "protocols": [{"name": "p", "foreign": false, "creates": true, "hashes": {}, "functions": []}],
      "calls": [{"protocol": 0, "function": "f", "event": "open", "pure": false, "role": "create", "fields": []},
                {"protocol": 0, "function": "f", "event": "use", "pure": false, "role": "use", "fields": []},
                {"protocol": 0, "function": "f", "event": "close", "pure": false, "role": "destroy", "fields": []}]})");
  }

  std::atomic<std::uint32_t>& counter(std::uint64_t object) {
    return wire::counters_of(file.header())[wire::stripe_of(object)].value;
  }

  wire::Record number(std::uint64_t object, Call call, Phase phase = Phase::kWhole) {
    const std::uint64_t taken = counter(object).exchange((counter(object) & ~1U) + 2);
    return {object, std::uint64_t{call} << wire::kSiteShift | wire::phase_bits(phase) |
                        taken << wire::kLostShift};
  }
  void publish(std::size_t ring, wire::Record record) {
    wire::records_of(file.ring(ring))[file.ring(ring).tail++] = record;
  }
  void call(std::size_t ring, std::uint64_t object, Call call, Phase phase = Phase::kWhole) {
    publish(ring, number(object, call, phase));
  }
  std::size_t drain_at(std::chrono::milliseconds time) {
    return sequencer.drain(slicer, Sequencer::Clock::time_point(time));
  }

  std::vector<std::string> finish() {
    sequencer.finish(slicer);
    slicer.finish(true);
    std::vector<std::string> traces;
    const ProtocolRecording& objects = *recording.of(ProtocolId{});
    for (const std::uint32_t trace : objects.by_serial) {
      std::string& text = traces.emplace_back();
      for (const StepId step : objects.traces[trace])
        text +=
            (text.empty() ? "" : " ") + (step == kGapStep ? "..." : recording.catalog[step].event);
    }
    return traces;
  }

  SharedFile file{make_file()};
  Recording recording;
  Sequencer sequencer{file};
  Slicer slicer{recording, [this] { return sites(); }, false};
};

TEST_F(Reader, EachObjectsOrderIsRestoredHoweverItsCallsAreSpread) {
  Random random(1);
  std::vector<std::string> expected;
  std::array<std::optional<std::size_t>, 8> live;
  for (int i = 0; i < 20000; ++i) {
    const std::size_t object = random.below(live.size());
    const Call next = !live[object] ? kOpen : random.chance(0.2) ? kClose : kUse;
    call(random.below(kRings), object, next);
    if (next == kOpen) live[object] = expected.size(), expected.emplace_back();
    expected[*live[object]] += next == kOpen ? "open" : next == kUse ? " use" : " close";
    if (next == kClose) live[object].reset();
    if (random.chance(0.01)) drain_at(0ms);
  }
  std::vector<std::string> found = finish();
  std::ranges::sort(found);
  std::ranges::sort(expected);
  EXPECT_EQ(found, expected);
}

TEST_F(Reader, AHeldNumberIsAwaitedWhileItsThreadIsBusyButNotForEver) {
  call(0, 1, kOpen);
  file.ring(1).busy = 1;
  const wire::Record held = number(1, kUse);
  call(0, 1, kUse);
  call(2, 2, kOpen);
  EXPECT_EQ(drain_at(0ms), 2) << "other objects go on";
  EXPECT_EQ(drain_at(900ms) + drain_at(950ms), 0);
  EXPECT_EQ(drain_at(1100ms) + drain_at(1101ms), 1);
  EXPECT_EQ(sequencer.take_missing(), 1);
  publish(1, held);
  drain_at(1200ms);
  call(0, 1, kClose);
  EXPECT_THAT(finish(), ElementsAre("open ... use ... use ... close", "open"));
}

TEST_F(Reader, AGapIsFinalOnceNoRingIsBusy) {
  call(0, 1, kOpen);
  number(1, kUse);
  call(0, 1, kClose);
  drain_at(0ms);
  EXPECT_EQ(drain_at(50ms) + drain_at(51ms), 1);
  EXPECT_THAT(finish(), ElementsAre("open ... close"));
}

TEST_F(Reader, ALossHidesNoLaterObjectAndMakesNoUseAfterClose) {
  call(0, 1, kOpen);
  call(0, 1, kClose);
  counter(1) |= 1;
  for (const Call next : {kUse, kClose, kOpen, kClose, kUse}) call(0, 1, next);
  EXPECT_THAT(finish(), ElementsAre("open close", "... use close", "open close use"));
}

TEST_F(Reader, ALossAtTheVeryEndMakesNoLeak) {
  for (const std::uint64_t object : {1, 2, 3}) call(0, object, kOpen);
  counter(1) |= 1;
  number(2, kClose);
  EXPECT_THAT(finish(), ElementsAre("open ...", "open ...", "open"));
}

TEST_F(Reader, ACallThatBeganBeforeTheDestroyIsNoUseAfterIt) {
  call(0, 1, kOpen);
  call(1, 1, kUse, Phase::kEnter);
  call(0, 1, kClose, Phase::kEnter);
  call(0, 1, kClose, Phase::kLeave);
  call(1, 1, kUse, Phase::kLeave);
  EXPECT_THAT(finish(), ElementsAre("open ... use ... close"));
}

TEST_F(Reader, WhatIsOutOfBoundsIsRefused) {
  call(0, 1, static_cast<Call>(200));
  EXPECT_THROW(drain_at(0ms), Error);
  file.ring(1).tail = 1U << 30;
  EXPECT_THROW(drain_at(0ms), Error);
  file.header().ring_count = kRings + 1;
  EXPECT_THROW(file.update_rings(), Error);
  EXPECT_THROW(SharedFile(Descriptor(memfd_create("unsealed", 0))), Error);
}

}  // namespace
}  // namespace heddle::testing
