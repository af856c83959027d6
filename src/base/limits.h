// Every limit of the analysis, with its reason. Limits count work and not time, so results are the
// same on any machine. Where reaching one leaves something unchecked, a gap is recorded.
#pragma once

// What CUDA itself allows
enum {
    WARP_SIZE = 32,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_BLOCKS_IN_Y = 65535,
};

// The executor. A step is an evaluated node or a copied cell. Past its steps a run only saves work
// that adds precision: it unrolls no loops, and does not repeat calls of plain host code. Past the
// overdraft too it repeats no calls at all. Code that has not run yet always gets its turn.
enum {
    HOST_STEPS = 300000,  // for an entry point
    KERNEL_STEPS = 60000, // for one run of a kernel
    OVERDRAFT_STEPS = 1000000,
    // For the kernels of an entry point. Past the first, further instantiations of a template are
    // checked apart from their launches, and past both, launches of one kind are not repeated.
    ALL_KERNEL_STEPS = 1500000,
    ONE_KERNEL_STEPS = 1500000,
    WEIGHT_PER_STEP = 32,   // what a branch under a long guard costs
    MAX_CALL_DEPTH = 100,   // keeps the executor's own stack small
    MAX_MODEL_DEPTH = 200,  // ends a project's model that calls itself for ever
    MAX_RECURSION = 2,      // unless its conditions are decided, deeper calls show nothing new
    MAX_IMPORTED_DEPTH = 2, // so that checking a project does not run all of it for each file
    // Paths that meet. The choice among more outgrows a term, and they are merged in pairs first.
    MAX_MERGED_IN_TURN = 128,
    MAX_ENDED_BY_RETURN = 256, // variables; more are ended once, where all returns meet
};

// What is known of members and globals. Past these, nothing is.
enum {
    MAX_SETTERS = 12,            // functions that set one; more rarely agree, and each is run
    REHEARSAL_STEPS = 60000,     // for one of those
    REHEARSED_CALL_STEPS = 1500, // for each call that it makes: enough for a checked allocation
};

// Host code in other files of the program. Those files are checked by themselves too, so what these
// leave out loses only what a caller would have told about it. They keep the cost of a file from
// growing with the program.
enum {
    MAIN_LINKED_STEPS = 600000,     // for `main`, with the kernels that the code launches
    LINKED_STEPS = 40000,           // for another entry point, which knows less of its arguments
    ALL_LINKED_STEPS = 100000,      // for all of those in a file: about the time of a parse
    LINKED_REHEARSAL_STEPS = 12000, // for one function that sets a member
    ALL_LINKED_REHEARSAL_STEPS = 60000,
    FEWEST_LINKED_STEPS = 1000, // past a file's total: enough for a checker or an allocator
    MAX_LINKED_MENTIONS = 48,   // functions that are read to learn who uses one member
    MAIN_LINKED_DEPTH = 8,      // calls from one file to another
    LINKED_DEPTH = 3,           // from another entry point: an operation, its launch and its check
};

// Loops. One that is not unrolled is summarised, which checks all of its iterations at once.
enum {
    MAX_UNROLLED = 32,         // iterations of a loop with no counter, such as a halving stride
    MAX_COUNTED_ON_HOST = 16,  // enough for a loop over streams or devices
    MAX_COUNTED_ON_DEVICE = 4, // each iteration's accesses are paired with all others
    MAX_UNROLLED_STEPS = 8000, // for one loop
    PEELED = 2,                // first iterations that run as they are if the loop calls CUDA
    MAX_PEELED_DEPTH = 3,      // peeling multiplies with each level of loops
    MAX_TRIALS = 6,            // runs of the body to find what it changes
    MAX_PLACES = 64,           // scalars that get a closed form; the rest become unknown
    MAX_ALIAS_WEIGHT = 64,     // of a pointer that a lost one is remembered to have been
};

// Values and memory. What exceeds these becomes unknown, which never makes a finding.
enum {
    MAX_TERM_WEIGHT = 200,  // bounds every walk over a value
    MAX_FACTS = 48,         // every question about the path reads them all
    MAX_GUARD_TESTS = 256,  // each branch copies them all
    MAX_FACT_WEIGHT = 48,   // the same
    MAX_TARGETS = 16,       // the places that one pointer is followed to
    MAX_CELLS = 192,        // scalars known in one region; they are copied at each branch
    MAX_PATTERNS = 32,      // the same at symbolic offsets, as in an array of records
    MAX_ALTERNATIVES = 8,   // numbers that one read at a symbolic offset chooses among
    MAX_FILL_WEIGHT = 24,   // of the choice between what different paths left in unwritten bytes
    MAX_MEMBERS = 64,       // scalars of a record that are copied one by one
    MAX_FOOTPRINTS = 8,     // a kernel's writes to one region, before they count as one range
    MAX_ORIGIN_STEPS = 200, // how far back the making of a value is searched
    MAX_SPELLED = 15,       // letters of a literal; longer ones are messages, which nothing tests
};

// The solver. Work counts Z3's own units, the nodes of conditions, and constraints, which all take
// about the same time.
enum {
    MAX_CASES = 48,            // that elimination splits one condition into
    MAX_LINEAR_WEIGHT = 1500,  // a longer condition would not fit its system of inequalities
    MAX_GUESSES = 40,          // values that are tried before Z3 is; together they cost less
    MAX_Z3_WEIGHT = 3000,      // and Z3 would spend all its work on reading a longer one
    WORK_PER_QUESTION = 60000, // what Z3 has not decided by then, it rarely decides with more
    WORK_PER_TOPIC = 2000000,  // for one rule's questions about one place in one run
    MAX_HARD_QUESTIONS = 2,    // an asker's later questions have the same arithmetic in them
    MAX_SHIFT_COUNT = 13, // iterations of a loop that doubles a stride; then products may overflow
    MAX_INSTANCES = 24,   // such iterations that are asked about one by one
};

// The search for races
enum {
    // A region's budget for one scope in one run. It grows with the code, so it only stops a search
    // whose pairs cannot be grouped.
    MAX_LANE_LABEL_WEIGHT = 64, // beyond it, a warp operation is taken to bind all lanes
    WORK_PER_REGION = 2000000,
    WORK_PER_USE = 1000,
    WORK_PER_PAIR = 60,   // what it costs to word a question, in the solver's units
    MAX_GROUP_LEVELS = 3, // of unrolled loops that a group tells apart: rows, columns and tiles
    // The opaque bounds that are tried: a few threads, a few warps, a few blocks, and so on.
    SMALLEST_BOUND = 8,
    BOUND_GROWTH = 16,
    LARGEST_BOUND = 1 << 27,
};

// Scripts of kernels with asynchronous operations or barriers of their own
enum {
    SCRIPT_STEPS = 600000,        // for one, and for all those of one definition before the last
    MAX_SCRIPTS = 6,              // of one definition; its instantiations are mostly alike
    SCRIPTED_LOOP_STEPS = 150000, // for a loop that orders threads; other branches need steps too
    QUIET_LOOP_STEPS = 600,       // for one that only computes, and may be filling a small table
    SCRIPTED_ROUNDS = 5,          // take a ring of four stages back to its first
    SCRIPTED_OPEN_ROUNDS = 2,     // of a loop with no counter, such as one over a block's tiles
    MAX_SCRIPTED_ROUNDS = 70,     // a little more than a common constant count
    LARGEST_SCRIPTED_SIZE = 1 << 24, // gives that many rounds to the largest grid that is resident
    TRIED_BLOCK = 256,               // for one whose size is an input
    TRIED_PART_OF_BLOCK = 64,        // two warps of one whose size is not known
    TRIED_SIZE = 512,                // a few tiles
    LATER_BLOCK = 7,                 // has several tiles of a triangle
    MAX_SCRIPTED_BLOCKS = 16,        // the largest cluster
    MAX_SCRIPTED_BARRIERS = 512,     // each has an entry in every clock
    PLAY_WORK = 40000000,            // cells, and entries of clocks, that one play may touch
};

// The search for overruns and for unwritten memory. The sizes are those of samples, and are
// multiples of the usual sides of blocks and tiles.
enum {
    SMALL_SIZE = 64,      // small enough to check a message by hand
    LARGE_SIZE = 8192,    // fills several blocks of any size
    LARGE_EXTENT = 384,   // does so too, for each of several dimensions
    HUGE_SIZE = 1 << 28,  // more elements than a grid of fixed size has threads
    MOST_IN_A_VECTOR = 8, // elements that a thread takes at once, so that a block is `width / 8`
    SAMPLE_BLOCKS = 4,    // in a grid that stays unknown: a first, a last, and some between
    MAX_SHARED_BYTES = 256 * 1024, // more than any GPU gives a block
    PLAYBACK_STEPS = 1 << 20,      // a thousand accesses by each thread of the largest block
};

// The search for limits of scale
enum {
    LARGEST_GPU_GIB = 288,  // the memory of the largest GPU that is sold
    MAX_SCALE_INPUTS = 10,  // more would not make a readable message
    LARGEST_START = 4096,   // of the sizes that are tried for a first input that passes the checks
    MAX_SCALE_ATTEMPTS = 4, // callers or instantiations that one place is tried with
};

// Models of C++ libraries. What exceeds these becomes unknown.
enum {
    FEW_ELEMENTS = 16,      // followed one by one; of more, an arbitrary one stands for all
    MAX_ADAPTOR_PARTS = 11, // one more than the iterators that Thrust's zip has always taken
    MAX_PURE_OPERANDS = 4,  // of a function of numbers; no mathematical one has more
    MAX_TENSOR_RANK = 8,    // axes whose sizes are told apart; a batch of videos has five
    MAX_SELECTED = 64,      // parameters that a pattern can select, one bit each
};

// The order of queued work
enum {
    // How far back new work looks for an earlier use of a buffer that it repeats. What it misses
    // stays in the list, and costs later searches a step.
    SUPERSEDED_DEPTH = 16,
    // The pairs of accesses that one host access, or one piece of work, is tried against. Only
    // pairs that nothing orders count, and only if one writes and their ranges of bytes meet.
    MAX_PENDING_PAIRS = 20000,
    // The devices that are told apart. One with a higher number may be any.
    MAX_DEVICES = 16,
    // The entries of an array of launch attributes, or of a node's dependencies, that are read. A
    // longer one counts as not known.
    MAX_LISTED = 64,
};

// Rules
enum {
    // A place is shown once. It is reported for a few causes, in case the first are folded away.
    MAX_CAUSES_AT_PLACE = 8,
};
