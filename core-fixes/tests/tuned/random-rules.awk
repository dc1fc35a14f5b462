# Writes `files` valid four-column rules files, named random-N, in the layouts that stock reads.
function below(limit) { return int(rand() * limit) }

function put(value,    style) {
    style = below(12)
    printf(style == 0 ? "0x%x" : style == 1 ? "+%d" : "%d", value) > name
    printf("%s", gaps[1 + below(gap_count)]) > name
}

BEGIN {
    srand(1)
    gap_count = split(" @ @\t@\n@\n\n@\r\n@, @; @ | @ label @ bytes=@ # 64k 1e6\n@#\n", gaps, "@")
    for (file = 0; file < files; file++) {
        name = "random-" file
        put(collectives = below(5))
        for (id = below(5); collectives-- > 0; id += 1 + below(4)) {
            put(id)
            put(sizes = below(4))
            for (ranks = below(4); sizes-- > 0; ranks += below(100)) {
                put(ranks)
                put(rules = below(5))
                for (bytes = 0; rules-- > 0; bytes += below(3) * below(100000)) {
                    put(bytes)
                    put(below(3))
                    put(below(32))
                    put(below(2) * below(65536))
                }
            }
        }
        close(name)
    }
}
