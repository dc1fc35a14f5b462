# Turns the times that groups.sh measures into its tables.
function larger(a, b) { return a > b ? a : b }

{
    key = $1 SUBSEP $2 SUBSEP $3 SUBSEP $4
    if (!(key in time) || $5 < time[key]) time[key] = $5
    if (!($4 in known)) { known[$4]; operations[++operation_count] = $4 }
}

function print_speedups(    i, s, stock, fixed, stock_sum, fixed_sum) {
    printf "%-17s", "20,000 ranks, ms"
    for (s = 1; s <= shape_count; s++) printf " %27s", shapes[s] ": stock, fixed"
    for (i = 1; i <= operation_count; i++) {
        printf "\n%-17s", operations[i]
        for (s = 1; s <= shape_count; s++) {
            stock_sum[s] += stock = time["stock", shapes[s], 20000, operations[i]]
            fixed_sum[s] += fixed = time["fixed", shapes[s], 20000, operations[i]]
            printf " %10.3f %7.3f %7.1fx", stock * 1e3, fixed * 1e3, stock / fixed
        }
    }
    printf "\n%-17s", "all"
    for (s = 1; s <= shape_count; s++) {
        printf " %10.3f %7.3f %7.1fx", stock_sum[s] * 1e3, fixed_sum[s] * 1e3, stock_sum[s] / fixed_sum[s]
    }
    printf "\n\n"
}

function print_extremes(    i, s, size, name, huge, ratio, extra, stock, fixed) {
    printf "%-17s %21s %30s\n", "worst shape", "1,000,000 ranks", "2-64 ranks, fixed/stock"
    for (i = 1; i <= operation_count; i++) {
        name = operations[i]
        huge = ratio = 0
        for (s = 1; s <= shape_count; s++) {
            huge = larger(huge, time["fixed", shapes[s], 1000000, name])
            for (size = 2; size <= 64; size *= 2) {
                stock = time["stock", shapes[s], size, name]
                fixed = time["fixed", shapes[s], size, name]
                if (fixed / stock > ratio) { ratio = fixed / stock; extra = fixed - stock }
            }
        }
        printf "%-17s %19.4f s %20.2f (%+4.0f ns)\n", name, huge, ratio, extra * 1e9
    }
}

END {
    shape_count = split(shape_list, shapes)
    print_speedups()
    print_extremes()
}
