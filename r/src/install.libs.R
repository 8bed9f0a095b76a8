folder <- file.path(R_PACKAGE_DIR, paste0("libs", R_ARCH))
dir.create(folder, recursive = TRUE, showWarnings = FALSE)
# The module asks for the library by its major and minor version.
shared_library <- list.files(pattern = "^librocwood[.]so[.][0-9]+[.][0-9]+$")
stopifnot(file.copy(c("rocwood.so", shared_library, Sys.glob("symbols.rds")), folder, TRUE))
