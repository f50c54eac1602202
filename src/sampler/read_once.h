/* Wilson's read-once form of Algorithm 3, for finite domains.
 *
 * Time runs forward in blocks of a fixed length. Each block restarts the envelope from all unknown,
 * and succeeds in a lane if every cell coalesces. A sample begins with a successful block, and is
 * the lane's true state just before its next one: a success followed by a geometric number of
 * failures, which is coupling from the past read backwards.
 *
 * Samples are numbered as they begin, and every one that begins is finished. When a sample gets its
 * number nothing is known of it but that its first block succeeded, so the samples are independent
 * and exact, and no lane waits for another. Once all have begun, the unfinished ones move to ever
 * narrower boards.
 */
#ifndef EPCA_SAMPLER_READ_ONCE_H
#define EPCA_SAMPLER_READ_ONCE_H

#include "sampler/chunk.h"
#include "sampler/runner.h"

/* `size` is the number of samples that the chunk would have, were there no last sample. */
epca_status epca_read_once_fill(epca_runner *runner, size_t lanes, uint64_t block_length,
                                size_t size, epca_chunk *chunk);

#endif
