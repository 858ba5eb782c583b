// HEDDLE_EVENT("loom", "weft_break") is an event with no call, on the protocol's global object.
// HEDDLE_EVENT("motor", "stall", motor) is one on the object that a pointer or an integer names.
//
// Without Heddle's flags it does nothing, so a project may keep a copy of this file.

#ifndef HEDDLE_EVENT_H
#define HEDDLE_EVENT_H

#ifdef HEDDLE_TRACING
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((nothrow)) void
    heddle_event(const char* protocol, const char* name, ...);
#define HEDDLE_EVENT(...) heddle_event(__VA_ARGS__)
#else
#define HEDDLE_EVENT(...) ((void)0)
#endif

#endif
