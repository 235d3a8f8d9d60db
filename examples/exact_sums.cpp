// Sums that do not depend on the order of the items, or on the devices.
#include "expect.hpp"

#include <vexil/vexil.hpp>

int main() {
    const vex::Context ctx(vex::Filter::Env);

    const vex::vector<float> x(ctx, {1e30f, 1, -1e30f, 0.5f});
    const vex::Reductor<float, vex::SUM_Exact> exact_sum(ctx);
    expect(exact_sum(x) == 1.5f); // a plain sum loses the 1

    const vex::vector<int> account(ctx, {7, 7, 7, 9});
    vex::vector<int> accounts;
    vex::vector<float> balances;
    vex::reduce_by_key(account, x, accounts, balances, vex::equal_to<int>(), vex::exact_plus<float>());
    expect(balances, {1, 0.5f});
}
