// What Ctrl-C and other signals do to the process.
#pragma once

#include <exception>

namespace devs {

// From now on Ctrl-C removes the temporary files and exits with status 130, other fatal signals remove them too, and a
// closed pipe or a file size limit is a failed write. Calling it again does nothing. It is for programs of
// our own: a Python that has loaded the package keeps its handlers.
void handle_signals();

// While one exists, the first Ctrl-C only makes interrupted() true.
class GentleInterrupt {
 public:
  GentleInterrupt();
  GentleInterrupt(const GentleInterrupt&) = delete;
  ~GentleInterrupt();
};

bool interrupted();

// Makes SIGTERM act as Ctrl-C does, since that is how mpirun passes one on.
void interrupt_on_termination();

// Thrown by a read that Ctrl-C has cut short.
class Interrupted : public std::exception {};

// Has a fatal signal remove the file at `path`, which must live until it is forgotten.
void remove_on_signal(const char* path);
void forget_on_signal(const char* path);

}  // namespace devs
