use strict;
use warnings;
use Binaries   qw(need_programs can_build);
use File::Copy qw(cp);
use List::Util qw(uniq);
use Recorder
  qw(why_not_recording why_not_unprivileged unprivileged recorded start finish wait_until);
use Tally qw(csv_rows have_program output_of run slurp source_path spew tally);
use Test::More;

need_programs('cc');
if ( my $reason = why_not_recording() ) { plan skip_all => $reason }

my @FAULTS = qw(-e page-faults -c 1);

# Every build has the same layout, and a function work_NAME.
sub build {
    my ( $path, $name, @flags ) = @_;
    output_of(
        qw(cc -O1 -D_GNU_SOURCE -fno-omit-frame-pointer -fno-optimize-sibling-calls),
        '-Wl,--build-id',
        "-DWORK=work_$name",
        '-o',
        $path,
        source_path('tests/workloads/namesake.c'),
        @flags
    );
    return $path;
}

sub copy_program {
    my ( $from, $to ) = @_;
    unlink $to;
    cp( $from, $to ) or BAIL_OUT("cannot copy $from: $!");
    return;
}

# Samples by work_NAME, in hundreds, since the function's own code may take a fault too.
sub work_in {
    my ($file) = @_;
    my %count;
    $count{$_}++ for map { $_->{function} =~ /^work_(\w+)/ } csv_rows($file);
    return { map { $_ => int $count{$_} / 100 } keys %count };
}

sub work_of {
    my @command = @_;
    recorded( 'run.tally', @FAULTS, q{--}, @command );
    return work_in('run.tally');
}

# The recorder is stopped for the steps `during`, so it sees them only when they are over.
sub record_late {
    my (%steps) = @_;
    unlink qw(ready go done resumed);
    my @command = (
        './host',
        @{ $steps{before} // [] },
        qw(make ready await go),
        @{ $steps{during} },
        qw(make done await resumed),
        @{ $steps{after} // [] }
    );
    my $recorder =
      start( 'late', qw(tally record -q --force -I 20 -o late.tally), @FAULTS, @command );
    wait_until( sub { -e 'ready' } );
    kill 'STOP', $recorder;
    wait_until( sub { slurp("/proc/$recorder/stat") =~ /\) T / } );
    spew('go');
    wait_until( sub { -e 'done' } );
    kill 'CONT', $recorder;
    $steps{resume} ? $steps{resume}->() : spew('resumed');
    is finish($recorder)->{exit}, 0, 'the recording ends well';
    return work_in('late.tally');
}

sub wait_for_samples {
    my ( $file, $count ) = @_;
    return wait_until( sub { tally( 'csv', $file )->{out} =~ tr/\n// > $count } );
}

build( $_, $_ )                                           for qw(a b c);
build( "$_-bare", $_, '-Wl,--build-id=none' )             for qw(a b);
build( "$_.so", $_, qw(-shared -fPIC), '-Wl,-Bsymbolic' ) for qw(a b);
build( 'host', 'host', qw(-DLOADS -ldl) );

for my $kind ( q{}, '-bare' ) {
    my $id = $kind ? 'without' : 'with';
    subtest "a program $id a build ID" => sub {
        copy_program( "a$kind", 'prog' );
        is_deeply work_of(qw(./prog remove prog work 300)), { a => 3 }, 'deletes itself';

        copy_program( "a$kind", 'prog' );
        copy_program( "b$kind", 'next' );

        # Without the naps, a successor is too fresh to be trusted once it has exited.
        my $work = work_of(qw(./prog move next prog work 300 nap 50 exec ./prog work 500));
        is_deeply $work, { a => 3, b => 5 }, 'is replaced while it runs, and started again';

        # The recorder may open the first too late to name it, but must never mix them up.
        copy_program( "a$kind", 'prog' );
        $work = work_of( 'sh', '-c', "./prog work 300; cat b$kind > prog; sleep 0.05; ./prog work 500" );
        is_deeply [ $work->{a} // 3, $work->{b} ], [ 3, 5 ], 'is overwritten in place';

        copy_program( "a$kind", 'prog' );
        my @at_once = ( qw(child 3 /bin/sh -c), "sleep 0.05; ./prog work 100; cat b$kind > prog" );
        is_deeply record_late( during => \@at_once ), {},
          'is overwritten within a tick of running, before the recorder can look';

        copy_program( "a$kind", 'prog' );
        copy_program( "b$kind", 'next' );
        is_deeply record_late( during => [qw(child 3 ./prog work 300 move next prog)] ), {},
          'is gone before the recorder can look, and takes no names from its successor';
        like output_of(qw(tally info late.tally)), qr/prog:\s+the\s+file\s+there\s+now\s+is\s+not/,
          'the run says so';
    };
}

subtest 'dlopen reuses the addresses of a closed library' => sub {
    my @steps     = map { qw(load ./a.so call 100 load ./b.so call 200) } 1 .. 4;
    my @addresses = split /\n/, recorded( 'run.tally', @FAULTS, './host', @steps );
    cmp_ok scalar( uniq @addresses ), '<', 8, 'the addresses were reused';
    is_deeply work_in('run.tally'), { a => 4, b => 8 }, 'each library has its own faults';
};

subtest 'lost mapping records leave no stale name' => sub {
    my $work = record_late(
        before => [qw(load ./a.so call 200)],
        during => [qw(churn 200000 load ./b.so call 1000)],
        after  => [qw(call 1000 await later call 500)],
        resume => sub {
            wait_for_samples( 'late.tally', 1200 );
            spew('resumed');
            wait_for_samples( 'late.tally', 2200 );
            spew('later');
        }
    );
    is $work->{a}, 2, 'the closed library gets none of the faults at its addresses';
    like output_of(qw(tally info late.tally)), qr/mappings\s+or\s+processes\s+were\s+lost/,
      'the run says why';
    ok $work->{b} >= 5 && $work->{b} <= 15, 'the new one is named once /proc has shown it';
};

for my $flags ( [qw(-no-pie -fno-pie)], ['-static'], ['-static-pie'] ) {
  SKIP: {
        skip "cc cannot link with @{$flags}", 1 if !can_build( 'cc', @{$flags} );
        build( "fixed-$_", $_, @{$flags} ) for qw(a b);
        is_deeply work_of(
            qw(./fixed-a work 100 exec ./fixed-b work 200 exec ./c work 400 exec ./fixed-a work 700)
          ),
          { a => 8, b => 2, c => 4 },
          "each program in a chain of execs has its own names (@{$flags})";
    }
}

subtest 'a reused PID' => sub {
    my @command = qw(./c child 3 ./a work 100 child 3 ./b work 200);
    plan skip_all => 'choosing a PID is not allowed here' if run(@command)->{exit};
    is_deeply work_of(@command), { a => 1, b => 2 }, 'gives each process its own names';
    my @rows = grep { $_->{function} =~ /^work_/ } csv_rows('run.tally');
    is scalar( uniq map { $_->{pid} } @rows ), 1, 'the PID was the same';
    is_deeply [ uniq map { "$_->{comm} $_->{function}" } @rows ], [ 'a work_a', 'b work_b' ],
      'and its own comm';
};

subtest 'another mount namespace' => sub {
    my @unshare = ( 'unshare', $> ? '-rm' : '-m' );
    plan skip_all => 'cannot make a mount namespace'
      if !have_program('unshare') || run( @unshare, qw(mount --bind a b) )->{exit};
    for my $kind ( q{}, '-bare' ) {
        unlink qw(ready go);
        my $script   = "mount --bind a$kind b$kind && exec ./b$kind work 300 make ready await go";
        my $recorder = start( 'inside', qw(tally record -q --force -I 20 -o inside.tally),
            @FAULTS, @unshare, 'sh', '-c', $script );

        # Its files can be reached only while it lives.
        wait_until(
            sub { -e 'ready' && tally(qw(folded inside.tally))->{out} =~ /^b\S*;.* 3\d\d$/m } );
        spew('go');
        finish($recorder);
        is_deeply work_in('inside.tally'), { a => 3 },
          "gets the names of the file that it sees (a$kind)";
    }
};

subtest 'frame-pointer chains' => sub {
    plan skip_all => 'checked on x86-64 and arm64 only'
      if output_of(qw(uname -m)) !~ /x86_64|aarch64/;
    recorded( 'run.tally', @FAULTS, qw(./a decoy 300 signal 500) );
    my $folded = output_of(qw(tally folded run.tally));
    like $folded, qr/^a;\[truncated\];main;decoy;(?:entry;)?work_a 30\d$/m,
      'a function pointer is no caller';
    like $folded, qr/^a;(?!\[truncated).*;handler;(?:entry;)?work_a 50\d$/m,
      'a signal handler has callers';
};

subtest 'without privilege' => sub {
    if ( my $reason = why_not_unprivileged() ) { plan skip_all => $reason }
    copy_program( 'a-bare', 'prog' );
    unprivileged( qw(./tally-record -q -o user.tally), @FAULTS, qw(./prog remove prog work 300) );
    is_deeply work_in('user.tally'), { a => 3 }, 'a program that deletes itself is still named';
};

subtest 'more programs than descriptors' => sub {
    copy_program( $_ % 2 ? 'a' : 'b', "many$_" ) for 1 .. 400;
    my $script = 'ulimit -n 256 && exec tally record -q -o many.tally -e page-faults -c 1 -m 1024 '
      . q{sh -c 'for p in ./many[0-9]*; do $p work 20; done'};
    plan skip_all => 'cannot record within 256 descriptors' if run( 'sh', '-c', $script )->{exit};
    my %named = map { $_->{module} => $_->{function} }
      grep { $_->{function} =~ /^work_/ } csv_rows(qw(--table functions many.tally));
    is scalar( grep { $named{$_} eq ( /[13579]$/ ? 'work_a' : 'work_b' ) } keys %named ), 400,
      'each is named';
};

done_testing;
