#!/usr/bin/env bats
# Real programs from Debian 12, under mpirun: each gives on fixed 5.0.7 what it gives on 4.1.4.

load ../v4/programs

setup_file() {
    CORE_DIR=$CORE_DIR "$REPO_ROOT/ci/core" 5.0.7-fixed-all
    use_old_mpi
    ln -s "$(debian_root form libgmp10 ray music-bin libmusic1v5 mpgrafic fftw2 libgsl27 libgslcblas0 \
        mumps-test libmumps-5.5 libscalapack-openmpi2.2 liblapack3 libblas3)/usr" usr
    lib=$PWD/usr/lib/${OLD_LIB##*/}
    export OTHER_LIBRARIES=$PWD/usr/lib:$lib:$lib/blas:$lib/lapack
}

# on_both RESULT RANKS PROGRAM [ARGUMENT...]: the function RESULT prints what counts of the job,
# whose output is its input. Sets `result` to that.
on_both() {
    local old
    cd "$BATS_TEST_TMPDIR" || return
    launch 4.1.4 "${@:2}" >output 2>old-errors
    old=$("$1" <output)
    launch 5.0.7-fixed-all "${@:2}" >output 2>errors
    result=$("$1" <output)
    diff <(echo "$old") <(echo "$result")
    echo "$result"
    # mpgrafic lists the floating-point flags that are set at its end, which differ between runs on 4.1.4.
    sed -i 's/\(exceptions are signalling\):.*/\1/' old-errors errors
    diff old-errors errors
}

@test "census: parform expands a polynomial" {
    printf '%s\n' 'Symbols a,b,c;' 'Local F = (a+b+c)^20;' .sort 'id a = 1; id b = 1; id c = 1;' \
        'Print;' .end >"$BATS_TEST_TMPDIR/sum.frm"
    value() { grep -A 1 '^ *F =' | tr -d ' \n'; }
    on_both value 3 usr/bin/parform -q sum.frm
    [[ $result == "F=$((3 ** 20));" ]]
}

@test "census: Ray assembles a genome from its reads" {
    genome=$(awk 'BEGIN { for (x = 1; n++ < 400;) { x = x * 16807 % 2147483647; printf "%s", substr("ACGT", int(x / 7) % 4 + 1, 1) } }')
    for ((start = 0; start <= 340; start += 4)); do
        printf '>%d\n%s\n' "$start" "${genome:start:60}"
    done >"$BATS_TEST_TMPDIR/reads.fasta"
    # Either strand is right, so print the one that sorts first.
    contig() {
        local found
        found=$(sed 1d assembly/Contigs.fasta | tr -d '\n')
        rm -r assembly
        printf '%s\n' "$found" "$(rev <<<"$found" | tr ACGT TGCA)" | sort | head -n 1
    }
    on_both contig 2 usr/bin/Ray -k 21 -s reads.fasta -o assembly -disable-network-test \
        -bloom-filter-bits 0 -hash-table-buckets 4096 -disable-scaffolder
    ((${#result} > 350))
    [[ $genome == *"$result"* || $genome == *"$(rev <<<"$result" | tr ACGT TGCA)"* ]]
}

@test "census: MUSIC, which uses MPI::, couples two programs" {
    examples=$(echo "$BATS_FILE_TMPDIR"/usr/lib/*/music-*)
    printf '%s\n' stoptime=0.1 '[from]' np=2 "binary=$examples/waveproducer" args=8 \
        '[to]' np=2 "binary=$examples/waveconsumer" args=wave 'from.wavedata -> to.wavedata [8]' \
        >"$BATS_TEST_TMPDIR/wave.music"
    waves() { cat wave?.out && rm wave?.out; }
    on_both waves 4 usr/bin/music wave.music
    [[ $result == *"0 0.00314157 0.00628302 0.00942422"* ]]
}

@test "census: mpgrafic writes the same initial conditions" {
    cp "$BATS_FILE_TMPDIR/usr/share/doc/mpgrafic/examples/Input.stdin" "$BATS_TEST_TMPDIR/input"
    fields() { sha256sum ic_* && rm ic_*; }
    INPUT=input on_both fields 2 usr/bin/mpgrafic --np=16
    [[ $result == *ic_deltab* && $result == *ic_velcz* ]]
}

@test "census: MUMPS solves its sample system" {
    cp "$BATS_FILE_TMPDIR/usr/lib/mumps/input_simpletest_real" "$BATS_TEST_TMPDIR/input"
    solution() { awk '/Solution is/ { for (i = 3; i <= NF; i++) printf "%.6f ", $i }'; }
    INPUT=input on_both solution 2 usr/lib/mumps/dsimpletest
    [[ $result == '1.000000 2.000000 3.000000 4.000000 5.000000 ' ]]
}
