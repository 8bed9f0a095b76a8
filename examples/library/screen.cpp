// Trains on the table from `examples/make_table.py payments`, then scores one new payment.
#include <exception>
#include <iostream>
#include <rocwood/rocwood.hpp>

int main(int count, char** words) try {
  if (count != 2) {
    std::cerr << "usage: screen PAYMENTS.csv\n";
    return 2;
  }
  const rocwood::ColumnRoles roles = {.label = "fraud", .ignore = {"payment_id"}};
  const rocwood::TrainOptions options = {.forest = {.trees = 200}, .decision = {.max_far = 0.01}};
  const rocwood::Model model =
      rocwood::train(rocwood::read_dataset(words[1], roles), options).model;
  std::cout << rocwood::to_text(model.summary());

  using rocwood::Column;
  const rocwood::Table payment({
      Column::numbers("amount", {870}),
      Column::categories("shop", {0}, {"electronics"}),
      Column::categories("channel", {0}, {"online"}),
      Column::numbers("hour", {3}),
      Column::numbers("km_from_home", {410}),
      Column::numbers("payments_last_day", {9}),
      Column::numbers("account_days", {40}),
      Column::categories("new_device", {0}, {"yes"}),
  });
  const double score = model.score(payment)[0];
  std::cout << "\nThe new payment scores " << score
            << (model.flags(score) ? ", and is flagged.\n" : ", and passes.\n");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
