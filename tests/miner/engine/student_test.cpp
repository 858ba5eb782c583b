#include "engine/online/student.h"

#include <gmock/gmock.h>

#include "engine/material_format.h"
#include "learn/neural/predictor.h"
#include "model/diff.h"
#include "support/generator.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

using namespace std::chrono_literals;
using Need = Student::Need;

void add(Material& material, const std::vector<std::string>& events) {
  std::vector<StepId> steps;
  steps.reserve(events.size());
  for (const std::string& event : events) steps.push_back(material.intern({event}));
  material.add(steps, 1);
}

class Stream : public ::testing::Test {
 protected:
  void feed(std::size_t traces) {
    Material batch;
    for (std::size_t i = 0; i < traces; ++i) add(batch, protocol.alphabet.names(clients(random)));
    student.absorb(batch, now += 100ms);
  }
  int study_while_needed() {
    int rounds = 0;
    for (FindingList deviants; student.need(now) != Need::kNone; ++rounds)
      model = student.study(student.need(now), {.use_transformer = false}, deviants);
    return rounds;
  }

  Random random{5};
  Model protocol = generate_protocol(random);
  Clients clients{protocol, Habits::kByEvent, random};
  Student student{"p", nullptr};
  Student::Clock::time_point now;
  Model model;
};

TEST_F(Stream, MiningGrowsRareMemoryStaysBoundedAndWhatIsRareIsKept) {
  Material rare;
  add(rare, {protocol.alphabet.name(protocol.dfa.allowed(kStart)[0]), "once"});
  int rounds = 0;
  for (int batch = 0; batch < 400; ++batch) {
    feed(500);
    if (batch == 3) student.absorb(rare, now);
    rounds += study_while_needed();
    ASSERT_LE(student.material().length(), Student::kMostSteps);
  }
  EXPECT_LT(student.material().object_count(), 400 * 500) << "it was never thinned";
  EXPECT_EQ(std::ranges::count(student.material().marks(), "once", &Material::Mark::event), 1);
  EXPECT_LT(rounds, 20);
  now += 1h;
  study_while_needed();
  EXPECT_THAT(diff(protocol, model).removed, ::testing::IsEmpty());
  EXPECT_EQ(student.need(now + 1h), Need::kNone) << "a quiet stream costs nothing";
}

TEST_F(Stream, WhatItStoresReadsBackWhole) {
  feed(100);
  study_while_needed();
  const std::string bytes = encode(student.material());
  EXPECT_EQ(encode(decode_material(bytes)), bytes);
  EXPECT_EQ(decode_material(bytes).object_count(), 100);
  EXPECT_EQ(decode_memory(encode(student.memory())).unrefined->dfa,
            student.memory().unrefined->dfa);
  EXPECT_THROW(decode_material(bytes.substr(0, bytes.size() / 2)), Error);
}

TEST(Checkpoint, TheTransformerRemembersEventsByName) {
  Checkpoint checkpoint;
  const Predictor first(corpus_of({"a b", "c d"}), 1, &checkpoint);
  Corpus later = corpus_of({"x c", "x a"});
  for (const char* name : {"d", "b"}) later.alphabet.intern(name);
  const Trace prefix = trace_of("c", later.alphabet);
  const std::array pieces{Piece{prefix, true, false}};
  const auto chance_of_d = [&](Checkpoint* from) {
    return Predictor(later, 1, from).predict(pieces)[0][6 + index(*later.alphabet.find("d"))];
  };
  EXPECT_GT(chance_of_d(&checkpoint), chance_of_d(nullptr));
}

}  // namespace
}  // namespace heddle::testing
