"""The search by detours, within a margin: a lane is a level, and its bits are 64 places.

Invariant: at time t, wave k of a level holds the places where a walker of that level can stand at exactly that time,
having refilled at most k steps ago. Those cells lie on one diagonal, t - 2 * level. A step down or left adds one to
the place, and a step up or left adds one to the level, so nothing ever flows to a lower place or level.

A pass takes as many levels as there are lanes, strip by strip of places, and in each strip chunk by chunk of time.
It logs its last level for the next pass, and carries its top places to the next strip. A chunk with nothing coming in
is skipped. Every bit is a true walk, and a reset is struck out only for higher levels, which come to it later. So the
first level that enters the goal is the lowest, among the routes that stay within the limits.

The passes of a *stage* all take one strip before any takes the next, so that their logs stay in the cache.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint64_t, uint8_t
from libc.string cimport memset

from nightmare._kernels.common cimport (
    NO_MEMORY, NO_ROUTE, STOPPED, UNDECIDED, Point, Watch, fetch_ahead, manhattan, must_stop, rarely, require,
)
from nightmare._kernels.detours.state cimport (
    DETOUR_TIMER, LONGEST_WAY, STAGE_LEVELS, STRIP, Bands, Detours, Span, chunk_key, chunk_of, strip_of,
)
from nightmare._kernels.memory cimport Pile, make_room_on
from nightmare._kernels.vector.detours.bands cimport BLOCK_CHUNKS, CHUNK, LANES, OPEN, UNFIRED, open_bands, read_blocks
from nightmare._kernels.vector.simd cimport (
    VECTOR_BYTES, Vector, bytes_fill, first_word, lanes_double, lanes_halve, lanes_left, lanes_right, lanes_shift,
    v_and_or, v_andnot, v_any, v_load, v_or, v_or3, words_across, words_of_bits, words_slide, words_tops,
)

cdef enum:
    CACHED_CELLS = 1 << 21  # the logs of so many stay in the cache anyway

# These two are cut off after the waves that are in use. A list of either ends with a key of INT64_MAX.
cdef struct Log:
    int64_t key
    uint64_t fired[2][LANES]  # on the even steps, and on the odd
    uint64_t spread[CHUNK * DETOUR_TIMER]  # by step and wave, once they have spread over the places

cdef struct Carry:
    int64_t key
    uint8_t tops[CHUNK * DETOUR_TIMER]  # by step and wave, a bit for each level

# Where a pass has come to.
cdef struct Pass:
    Py_ssize_t number, strip
    const Log* logged  # the next from the pass before
    const Carry* carried  # the next from the strip before
    Pile* logs  # where it puts its own
    const Log* no_log
    const Carry* no_carry
    int lines_ahead

ctypedef int64_t (*StripRunner)(Detours*, void*, Watch*) noexcept nogil


cdef inline size_t log_bytes(int waves) noexcept nogil:
    return sizeof(Log) - CHUNK * (DETOUR_TIMER - waves) * sizeof(uint64_t)


cdef inline size_t carry_bytes(int waves) noexcept nogil:
    return (sizeof(Carry) - CHUNK * (DETOUR_TIMER - waves) + 7) & -8


cdef inline Vector take_step(
    Vector* waves, int count, Vector open, Vector unfired, const uint64_t* logged, const uint8_t* carried,
    uint64_t* log, uint8_t* carry, Vector* seen,
) noexcept nogil:
    """Give the cells that were entered alive. The first level is in the last lane."""
    cdef Vector spread, below, entered, fired
    cdef int wave
    entered = fired = open
    for wave in range(count - 1, -1, -1):
        carry[wave] = words_tops(waves[wave])
        spread = v_or3(waves[wave], words_of_bits(carried[wave]), lanes_double(waves[wave], 8))
        below = words_slide(spread, logged[wave])
        log[wave] = first_word(spread)
        if wave == count - 1:  # the oldest wave holds all the others
            entered, fired, seen[0] = v_or(spread, below), v_and_or(unfired, spread, below), v_or(seen[0], spread)
        else:
            waves[wave + 1] = v_or(fired, v_and_or(open, spread, below))
    waves[0] = fired
    return entered


cdef inline Vector run_chunk(
    Vector* waves, int count, const uint64_t* words, Py_ssize_t width, int shift, const Log* logged,
    const Carry* carried, Log* log, Carry* carry, Vector* entered,
) noexcept nogil:
    """Give every bit that was set on the way."""
    cdef Vector seen = bytes_fill(0), open, unfired
    cdef Py_ssize_t pair, odd, at, pitch = 4 * width - STRIP // 2
    cdef const uint64_t* diagonal
    for pair in range(LANES):
        for odd in range(2):
            diagonal, at = words + odd * width + pair, (2 * pair + odd) * count
            open = words_across(diagonal + OPEN * width, pitch, shift)
            unfired = words_across(diagonal + UNFIRED * width, pitch, shift)
            entered[2 * pair + odd] = take_step(
                waves, count, open, unfired, logged.spread + at, carried.tops + at, log.spread + at, carry.tops + at,
                &seen,
            )
            log.fired[odd][pair] = first_word(waves[0])
    return v_or(seen, waves[0])  # so that what fired on the last step is struck out too


cdef inline void strike_out(const Log* log, uint64_t* words, const Bands* bands, int shift) noexcept nogil:
    """A reset fires again at each level of a pass, so the last level has them all."""
    cdef Vector* unfired
    cdef Vector fired
    cdef int odd
    for odd in range(2):
        unfired, fired = <Vector*>(words + (UNFIRED + odd) * bands.width), v_load(log.fired[odd])
        unfired[0] = v_andnot(unfired[0], lanes_left(fired, lanes_shift(shift, 8), 8))
        unfired = <Vector*>(<uint64_t*>unfired + bands.pitch)
        unfired[0] = v_andnot(unfired[0], lanes_right(lanes_halve(fired, 8), lanes_shift(63 - shift, 8), 8))


cdef inline Span chunks_read(const Span* bands) noexcept nogil:
    """The chunks whose words have all been read, in a band and the next. A chunk uses those of the next one too."""
    return Span(
        BLOCK_CHUNKS * max(bands[0].first, bands[1].first), BLOCK_CHUNKS * min(bands[0].last, bands[1].last) - 1
    )


cdef inline int64_t goal_entered(
    const Detours* search, const Pass* now, Py_ssize_t chunk, const Vector* entered
) noexcept nogil:
    """Give the steps of the first level that entered the goal in this chunk, or UNDECIDED."""
    cdef Py_ssize_t lane, level, steps
    cdef size_t step, bit
    for lane in range(LANES - 1, -1, -1):
        level = (now.number + 1) * LANES - 1 - lane
        steps = search.goal.row + search.goal.col + 2 * level
        step, bit = steps - 1 - chunk * CHUNK, search.goal.row + level - search.first_place - now.strip * STRIP
        if step < CHUNK and bit < STRIP and (<const uint64_t*>(entered + step))[lane] >> bit & 1:
            return steps
    return UNDECIDED


cdef inline int64_t run_strip(Detours* search, Pass* now, Watch* watch, int count) noexcept nogil:
    """Give the steps of a route, UNDECIDED or STOPPED. The piles have room for a strip."""
    cdef Vector waves[DETOUR_TIMER]
    cdef Vector seen
    cdef Bands* bands = &search.bands
    cdef Py_ssize_t place = search.first_place + now.strip * STRIP, width = bands.width
    cdef Py_ssize_t row = bands.start_row + place - (now.number + 1) * LANES + 1, band = row >> 6
    cdef int shift = row & (STRIP - 1), wave
    cdef int64_t first_key = chunk_key(search, now.number, now.strip, 0), key, outcome = UNDECIDED
    cdef int64_t last_key = first_key + (search.limit.col + place + STRIP - 1) // CHUNK
    cdef int64_t goal_key = first_key + (search.goal.row + search.goal.col - 1) // CHUNK + now.number
    cdef int64_t to_chunk = bands.start_chunk - now.number - first_key  # from a key to a place in the band
    cdef int64_t to_next_pass = chunk_key(search, now.number + 1, now.strip, 0) - first_key
    cdef int64_t to_next_strip = chunk_key(search, 0, 1, 0), end_key = first_key + chunk_of(-1)
    cdef uint64_t* words = bands.origin + band * bands.pitch
    cdef const Log* logged = now.logged
    cdef const Carry* carried = now.carried
    cdef Log* first_log = <Log*>(now.logs.memory.data + now.logs.used)
    cdef Log* log = first_log
    cdef Pile* carries = &search.carries[now.strip & 1]
    cdef Carry* carry = <Carry*>(carries.memory.data + carries.used)
    cdef Vector* entered = <Vector*>(search.entered.memory.data + search.entered.used)
    cdef int64_t* entered_key = <int64_t*>(search.entered_keys.memory.data + search.entered_keys.used)
    cdef Py_ssize_t kept = search.keeps_entered, chunks = 0
    cdef Span ready = chunks_read(bands.read + band), blocks
    cdef bint is_logged, is_carried
    cdef uint64_t start[LANES]
    memset(start, 0, sizeof(start))
    start[LANES - 1] = <uint64_t>(first_key == 0) << -search.first_place
    for wave in range(count):
        waves[wave] = v_load(start) if wave >= search.start_wave and first_key == 0 else bytes_fill(0)
    key = min(logged.key, carried.key) if first_key else 0

    while key <= last_key:
        if rarely(not ready.first <= key + to_chunk < ready.last):
            blocks = Span((key + to_chunk) >> 2, ((key + to_chunk + 1) >> 2) + 1)
            search.read_blocks(search, band, blocks)
            search.read_blocks(search, band + 1, blocks)
            ready = chunks_read(bands.read + band)
        fetch_ahead(watch, now.lines_ahead)
        is_logged, is_carried = logged.key == key, carried.key == key
        seen = run_chunk(
            waves, count, words + (key + to_chunk) * LANES, width, shift, logged if is_logged else now.no_log,
            carried if is_carried else now.no_carry, log, carry, entered,
        )
        logged = <const Log*>(<const uint8_t*>logged + is_logged * log_bytes(count))
        carried = <const Carry*>(<const uint8_t*>carried + is_carried * carry_bytes(count))
        log.key, carry.key, entered_key[0] = key + to_next_pass, key + to_next_strip, key
        log = <Log*>(<uint8_t*>log + (first_word(seen) != 0) * log_bytes(count))
        carry = <Carry*>(<uint8_t*>carry + (words_tops(seen) != 0) * carry_bytes(count))
        if rarely(<uint64_t>(key - goal_key) <= 1):
            outcome = goal_entered(search, now, key - first_key, entered)
        entered, entered_key, chunks = entered + kept * CHUNK, entered_key + kept, chunks + 1
        if rarely(outcome != UNDECIDED):
            break
        key += 1
        if rarely(not v_any(waves[count - 1])):
            key = min(logged.key, carried.key)

    search.entered.used += kept * chunks * CHUNK * VECTOR_BYTES
    search.entered_keys.used += kept * chunks * sizeof(int64_t)
    if outcome != UNDECIDED:
        return outcome
    search.was_cut |= key < end_key
    while logged.key < end_key:
        logged = <const Log*>(<const uint8_t*>logged + log_bytes(count))
    while carried.key < end_key:
        carried = <const Carry*>(<const uint8_t*>carried + carry_bytes(count))
    log.key = carry.key = INT64_MAX
    now.logged, now.carried = logged, carried
    now.logs.used, carries.used = <uint8_t*>log - now.logs.memory.data, <uint8_t*>carry - carries.memory.data
    while first_log != log:
        key = first_log.key - to_next_pass
        strike_out(first_log, words + (key + to_chunk) * LANES, bands, shift)
        first_log = <Log*>(<uint8_t*>first_log + log_bytes(count))
    return STOPPED if must_stop(watch, chunks * CHUNK * count) else UNDECIDED


# With a constant count, the waves stay in registers.
cdef inline int64_t run_one_wave(Detours* search, void* now, Watch* watch) noexcept nogil:
    return run_strip(search, <Pass*>now, watch, 1)


cdef inline int64_t run_three_waves(Detours* search, void* now, Watch* watch) noexcept nogil:
    return run_strip(search, <Pass*>now, watch, 3)


cdef inline int64_t run_five_waves(Detours* search, void* now, Watch* watch) noexcept nogil:
    return run_strip(search, <Pass*>now, watch, 5)


cdef inline int64_t run_seven_waves(Detours* search, void* now, Watch* watch) noexcept nogil:
    return run_strip(search, <Pass*>now, watch, 7)


cdef inline int64_t run_any_waves(Detours* search, void* now, Watch* watch) noexcept nogil:
    return run_strip(search, <Pass*>now, watch, search.waves)


cdef inline StripRunner runner_for(int waves) noexcept nogil:
    if waves == 1:
        return run_one_wave
    if waves == 3:
        return run_three_waves
    if waves == 5:
        return run_five_waves
    if waves == 7:
        return run_seven_waves
    return run_any_waves


cdef inline bint make_room_for_strip(Detours* search, const Pass* now) noexcept nogil:
    cdef uint64_t most = 2 * search.bands.width // CHUNK, kept = most if search.keeps_entered else 1
    return (
        make_room_on(now.logs, most * log_bytes(search.waves) + sizeof(Log))
        and make_room_on(&search.carries[now.strip & 1], most * carry_bytes(search.waves) + sizeof(Carry))
        and make_room_on(&search.entered, kept * CHUNK * VECTOR_BYTES)
        and make_room_on(&search.entered_keys, kept * sizeof(int64_t))
    )


cdef inline int64_t run_stage(
    Detours* search, Pass* now, Py_ssize_t stage, Py_ssize_t strips, Watch* watch
) noexcept nogil:
    """Give the steps of a route, UNDECIDED or a failure."""
    cdef Py_ssize_t first = stage << search.stage_shift, last = first + (1 << search.stage_shift) - 1, number
    cdef const Log* waiting = <const Log*>search.stage_logs[~stage & 1].memory.data if stage else now.no_log
    cdef Pile* carries
    cdef int64_t outcome
    search.stage_logs[stage & 1].used = 0
    now.strip, now.carried = strip_of(waiting.key) if stage else 0, now.no_carry
    while now.strip < strips:
        carries = &search.carries[now.strip & 1]
        now.logged, carries.used = waiting, 0
        for number in range(first, last + 1):
            now.number, now.logs = number, &search.stage_logs[stage & 1]
            if number != last:
                now.logs = &search.pass_logs[number & 1]
                now.logs.used = 0
            if not make_room_for_strip(search, now):
                return NO_MEMORY
            if (outcome := search.run_strip(search, now, watch)) != UNDECIDED:
                return outcome
            if number == first:
                waiting = now.logged
            now.logged = <const Log*>now.logs.memory.data
        if carries.used:
            now.strip, now.carried = now.strip + 1, <const Carry*>carries.memory.data
        else:
            now.strip, now.carried = strip_of(waiting.key), now.no_carry
    search.was_cut |= now.carried != now.no_carry
    return UNDECIDED


cdef inline Py_ssize_t gap_to_goal(const Detours* search, const Pile* logs, Py_ssize_t level) noexcept nogil:
    """From the nearest of some chunks, which were logged for this level. With none, only the margin is in the way."""
    cdef Py_ssize_t gap = search.goal.row + search.goal.col if logs.used else 0, at = 0, row, col
    cdef int64_t key
    while at < <Py_ssize_t>logs.used:
        key = (<const Log*>(logs.memory.data + at)).key
        row = search.first_place + strip_of(key) * STRIP + STRIP // 2 - level
        col = chunk_of(key) * CHUNK - 2 * level - row
        gap = min(gap, max(0, manhattan(Point(row, col), search.goal) - STRIP))
        at += log_bytes(search.waves)
    return gap


cdef inline int64_t run_passes(Detours* search, Watch* watch, int lines_ahead) noexcept nogil:
    """Give the fewest steps within the limits; NO_ROUTE; UNDECIDED if a route may lie beyond; or a failure."""
    cdef Log no_log
    cdef Carry no_carry
    cdef Pass now = Pass(
        number=0, strip=0, logged=&no_log, carried=&no_carry, logs=&search.stage_logs[0], no_log=&no_log,
        no_carry=&no_carry, lines_ahead=lines_ahead,
    )
    cdef Py_ssize_t stage = 0, level
    cdef int64_t outcome
    require(1 <= search.waves < DETOUR_TIMER and search.last_level <= LONGEST_WAY)
    require(0 <= min(search.limit.row, search.limit.col) and search.limit.row + search.limit.col <= 3 * LONGEST_WAY)
    memset(&no_log, 0, log_bytes(search.waves))
    memset(&no_carry, 0, carry_bytes(search.waves))
    no_log.key = no_carry.key = INT64_MAX
    search.stage_shift = 0
    cdef int64_t area = <int64_t>search.limit.row * search.limit.col
    while LANES << search.stage_shift <= min(search.last_level // 12, area // CACHED_CELLS * 8, STAGE_LEVELS // 2):
        search.stage_shift += 1
    if not open_bands(search):
        return NO_MEMORY
    search.read_blocks, search.run_strip = read_blocks, runner_for(search.waves)
    search.lanes, search.was_cut, search.gap = LANES, False, 0
    search.entered.used = search.entered_keys.used = 0
    # The last strip ends on the limit, or just past it, so that no level of a pass begins in another band.
    cdef Py_ssize_t last_place = search.limit.row + (-(search.bands.start_row + search.limit.row + 2) & (LANES - 1))
    search.first_place = last_place % STRIP + 1 - STRIP
    while (outcome := run_stage(search, &now, stage, last_place // STRIP + 1, watch)) == UNDECIDED:
        level = (now.number + 1) * LANES
        if not (now.logs.used or search.was_cut):
            return NO_ROUTE
        if not now.logs.used or level > search.last_level or (search.is_glance and search.was_cut):
            search.gap = gap_to_goal(search, now.logs, level)
            break
        stage += 1
    return outcome
