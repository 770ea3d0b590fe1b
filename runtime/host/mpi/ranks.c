/* The only user of MPI: `devsc build --mpi` compiles this file and links it into the executable. It is compiled alone,
   so it includes nothing of the project; runtime/host/experiment/ranks.cpp declares the table at its end.
   MPI's default error handler ends the whole job, which is why no result is checked. */
#include <limits.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { tag = 0, failure_status = 2 };

/* MPI_Send may wait for its receiver, which may itself be sending. So a message is copied, and sent in the background.
 */
struct outgoing {
  struct outgoing* next;
  MPI_Request request;
  char bytes[];
};

static struct outgoing* outbox;

static void fail(const char* cause) {
  fprintf(stderr, "error: %s\n", cause);
  MPI_Abort(MPI_COMM_WORLD, failure_status);
  exit(failure_status);
}

static void free_sent_messages(void) {
  for (struct outgoing** link = &outbox; *link != NULL;) {
    struct outgoing* message = *link;
    int sent = 0;
    MPI_Test(&message->request, &sent, MPI_STATUS_IGNORE);
    if (sent) {
      *link = message->next;
      free(message);
    } else {
      link = &message->next;
    }
  }
}

static void join(int* rank, int* size) {
  int provided = 0;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  if (provided < MPI_THREAD_FUNNELED) fail("this MPI library does not allow a process to have threads");
  MPI_Comm_rank(MPI_COMM_WORLD, rank);
  MPI_Comm_size(MPI_COMM_WORLD, size);
}

static void post(int rank, const char* bytes, size_t length) {
  if (length > INT_MAX) fail("a run's reports are larger than the 2 GiB that an MPI message holds");
  struct outgoing* message = malloc(sizeof *message + length);
  if (message == NULL) fail("out of memory");
  memcpy(message->bytes, bytes, length);
  MPI_Isend(message->bytes, (int)length, MPI_BYTE, rank, tag, MPI_COMM_WORLD, &message->request);
  message->next = outbox;
  outbox = message;
}

static int peek(int* rank, size_t* length) {
  free_sent_messages();
  int arrived = 0;
  MPI_Status status;
  /* A probe that finds nothing lets the library take in what is waiting, which only the next one sees. */
  for (int tries = 0; tries < 2 && !arrived; ++tries)
    MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &arrived, &status);
  if (!arrived) return 0;
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  *rank = status.MPI_SOURCE;
  *length = (size_t)count;
  return 1;
}

static void take(int rank, char* bytes, size_t length) {
  MPI_Recv(bytes, (int)length, MPI_BYTE, rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static int is_sending(void) {
  free_sent_messages();
  return outbox != NULL;
}

static void leave(void) {
  while (outbox != NULL) free_sent_messages();
  MPI_Finalize();
}

const struct {
  void (*join)(int* rank, int* size);
  void (*post)(int rank, const char* bytes, size_t length);
  int (*peek)(int* rank, size_t* length);
  void (*take)(int rank, char* bytes, size_t length);
  int (*is_sending)(void);
  void (*leave)(void);
  void (*fail)(const char* cause);
} devs_mpi = {join, post, peek, take, is_sending, leave, fail};
