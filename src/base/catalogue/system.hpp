// Notices about the processor, about writing files, and about reading a model's.
#pragma once

#include "base/catalogue/entry.hpp"

namespace rocwood::msg {

OPTION_ERROR(unknown_kernels, (wanted, available),
             "ROCWOOD_KERNELS is {wanted}, but this processor runs only {available:12}");

CLAUSE(memory_shortage, (megabytes, available),
       "need at least {megabytes} MB of memory, and this process may have {available} MB");

FILE_ERROR(cannot_write, (file, reason, error_number),
           "cannot write {file:plain}: {reason:plain}. Check that its folder exists, is writable "
           "and has room");

FILE_ERROR(
    cannot_read_model, (file, reason, error_number),
    "cannot read {file:plain}: {reason:plain}. Give the path of a model that training wrote");
DATA_ERROR(not_a_model, (file),
           "{file:plain} is not a rocwood model; give a file that training wrote");
DATA_ERROR(damaged_model, (file, fault),
           "{file:plain} is damaged: {fault:plain}. Copy it again, or train the model again");
DATA_ERROR(newer_model, (file, version, known),
           "{file:plain} has format version {version:plain}, which is newer than this rocwood's "
           "{known}; upgrade rocwood");
DATA_ERROR(unreadable_model, (file, fault),
           "{file:plain} cannot be read: {fault:plain}. It was written by a newer rocwood, or is "
           "damaged; upgrade rocwood, or train the model again");

}  // namespace rocwood::msg
