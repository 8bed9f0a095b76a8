// The steps of training on many workers, and the values that travel between them. This is the one
// private header that a front end may include.
//
// Training with the trees shared out among workers, each of which has the whole coded table:
//
//   table = prepare_whole_table(data, options);                 once
//   trees, tally = grow_range(table, first, count);             for each range of trees
//   tally = Tally::append_members of them all, in order
//   changes += permute_range(table, trees, tally);              only for --importance
//   finish_whole_table(table, the sum of the trees, tally, changes);
//
// The model is train()'s, byte for byte.
//
// Training with the rows divided among workers, in *partitions* that stay where they are:
//
//   plan = plan_rows(count_partition() of each);
//   coding = draft_coding(the rows that choose_sample() names in each);
//   partitions = code_partition() of each, and again if revise_coding() says so
//   for each batch of trees:
//     draws = draw_batch();  trees = grow_batch(gather_drawn() from each partition);
//   tallied = tally_partition() of each;
//   finish_partitioned(their sums, and a way to ask them more);
//
// Every random choice is of a row's place in the whole table or in its class, so the model does not
// depend on where the partitions end.
#pragma once

#include "distributed/partitions.hpp"
#include "distributed/whole_table.hpp"
#include "distributed/wire.hpp"
