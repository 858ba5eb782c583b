#include "program.h"

namespace heddle::testing {
namespace {

class Values : public ProgramTest {
 protected:
  Outcome build_with(const std::string& fields, const std::string& options = "-O2") {
    write("stack.toml", "[protocol.stack]\nfields = " + fields + R"(
[protocol.stack.calls]
stack_new       = { object = "return", role = "create", event = "new" }
stack_init      = { object = "arg0", role = "create", outcome = "zero" }
stack_push      = { object = "arg0", event = "push" }
stack_pop       = { object = "arg0", event = "pop" }
stack_ignore    = { object = "arg0", event = "ignore" }
stack_hand_over = { object = "arg0" }
stack_free      = { object = "arg0", role = "destroy", event = "free" }
)");
    return run(
        "clang-19 -c stack.c && clang-19 -pthread $(heddle flags --api stack.toml) stack_client.c "
        "stack.o -o app " +
        options);
  }
};

TEST_F(Values, MembersOffsetsAndGettersAreSampled) {
  for (const char* options : {"-O0 -g", "-O2 -flto"}) {
    const Outcome built = build_with(
        R"({ a = "items", b = "limits.last_move", c = "was_full", d = "wide", e = { offset = 12, type = "uint32" }, f = { getter = "stack_size", type = "int32" } })",
        options);
    ASSERT_EQ(built.status, 0) << built.err;
    ASSERT_EQ(trace("once").status, 0);
    EXPECT_THAT(traces("stack"), ElementsAre("new{a=set,b=0,c=false,d=-5000000000,e=1,f=0} "
                                             "push{a=set,b=1,c=true,d=-5000000000,e=1,f=1} "
                                             "pop{a=set,b=-1,c=true,d=-5000000000,e=1,f=0} free"));
  }
}

TEST_F(Values, ContractorFindsEmptyPartlyFilledAndFull) {
  ASSERT_EQ(build_with(R"(["size", "limits.capacity"])").status, 0);
  const std::string states =
      output_of("heddle run -o out --miner contractor -- ./app wanders 2>&1 | grep 'state \\['");
  EXPECT_EQ(states,
            "heddle: state [size == 0] enables free push\n"
            "heddle: state [size == limits.capacity] enables free pop\n"
            "heddle: state [size > 0, size < limits.capacity] enables free pop push\n");
  output_of(
      "for m in auto temi sekt specforge; do heddle mine out/stack.traces --miner $m -o $m.json; "
      "done");
  for (const std::string model : {"out/stack", "auto", "temi", "sekt", "specforge"}) {
    EXPECT_EQ(run("heddle check " + model + ".json out/stack.traces --fail-on violation,leak,novel")
                  .status,
              0)
        << model;
    EXPECT_EQ(run("echo new pop free | heddle check " + model + ".json - --fail-on violation,novel")
                  .status,
              1)
        << model;
  }
}

TEST_F(Values, NothingIsReadFromAnObjectThatIsNullOrDestroyed) {
  ASSERT_EQ(build_with(R"(["size"])").status, 0);
  EXPECT_EQ(trace("dangles").status, 1);
  EXPECT_THAT(traces("stack"), ::testing::Contains("new{size=0} free ignore"));
  EXPECT_THAT(findings(), ElementsAre(HasSubstr("violation ignore")));
}

TEST_F(Values, AFieldThatDoesNotFitIsAnErrorAtItsLine) {
  EXPECT_THAT(build_with(R"(["sise"])").err,
              HasSubstr("stack.toml:2:11: 'Stack' has no member 'sise'"));
  EXPECT_THAT(build_with(R"(["limits"])").err, HasSubstr("neither a pointer nor an integer"));
  EXPECT_THAT(build_with(R"({ a = { getter = "stack_push", type = "int32" } })").err,
              HasSubstr("must take just the object"));
}

}  // namespace
}  // namespace heddle::testing
