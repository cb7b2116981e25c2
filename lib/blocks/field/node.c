// Dynamic nodes: fields without a space. Node k also receives
// self_excitation f(u_k) + mutual (sum of f(u_j) over the other nodes j).
#include "blocks/field/amari.h"
#include "blocks/field/family.h"

static const TecParam PARAMS[] = {
    {"size", offsetof(TecAmari, shape), TEC_SHAPE, .fallback = "1", .help = "how many nodes"},
    TEC_PARAM(TecAmari, self_excitation, TEC_NUMBER, .fallback = "0", .tunable = true,
              .help = "the weight from each node to itself"),
    TEC_PARAM(TecAmari, mutual, TEC_NUMBER, .fallback = "0", .tunable = true,
              .help = "the weight from each node to every other; negative for competition"),
    TEC_AMARI_PARAMS,
    {0},
};

const TecBlockType tec_node_block = {
    "node",
    "One dynamic node, or several that may compete.",
    PARAMS,
    sizeof(TecAmari),
    tec_amari_inputs,
    tec_amari_outputs,
    .declare = tec_amari_declare,
    .check = tec_amari_check,
    .build = tec_amari_build,
};
