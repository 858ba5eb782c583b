#include <gmock/gmock.h>

#include "learn/deadlines.h"
#include "model/spec_format.h"
#include "support/samples.h"

namespace heddle::testing {
namespace {

TEST(Deadlines, AnAnswerGetsOneAndAWaitDoesNot) {
  const Model model = to_model(parse_spec(
      "idle -> asked on request\nasked -> asked on poll\nasked -> idle on answer abort\n", ""));
  Alphabet alphabet;
  Random random(1);
  TimedTrace trace;
  for (Micros now = 0; trace.events.size() < 3000;) {
    now += static_cast<Micros>(1000 * (1 + random.below(4) * random.below(4) * random.below(90)));
    for (const EventId event : trace_of(
             random.chance(0.5) ? "request poll answer" : "request poll poll answer", alphabet)) {
      trace.events.push_back(event);
      trace.times.push_back(now += 6000);
    }
  }
  alphabet.intern("abort");
  const std::string text = spell_deadlines(mine_deadlines({&trace, 1}, alphabet, model));
  EXPECT_THAT(text, ::testing::HasSubstr(
                        "after request, abort or answer within 40 ms  # took at most 18 ms"));
  EXPECT_THAT(text, ::testing::Not(::testing::HasSubstr("after answer")));
  EXPECT_EQ(to_sentence(parse_spec(text, "").deadlines.at(0)), text.substr(0, text.find("  #")));
  EXPECT_THAT(error_from([] { parse_spec("after a, b within 4 weeks", "f"); }),
              ::testing::HasSubstr("f:1: error: '4 weeks' is not a time"));
}

}  // namespace

}  // namespace heddle::testing
