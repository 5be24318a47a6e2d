#!/usr/bin/env perl
# Files that the installed perf records, compared with `perf script` sample by sample.

use strict;
use warnings;
use Cwd        qw(getcwd);
use File::Copy qw(copy);
use List::Util qw(sum0);
use Tally      qw(tally run output_of csv_rows workload have_program slurp spew);
use Test::More;

plan skip_all => 'perf is not installed' if !have_program('perf');
local $ENV{HOME}            = getcwd;    # for ~/.debug
local $ENV{DEBUGINFOD_URLS} = q{};
local $ENV{LC_ALL}          = 'C';
my $RECORD = 'perf record -q --no-bpf-event';
my $PAGES  = workload('pages');
plan skip_all => 'perf may not record here'
  if run( 'sh', '-c', "$RECORD -N -B -e page-faults:u -o probe.data true" )->{exit};

sub shell { my ($line) = @_; return run( 'sh', '-c', $line ) }

sub perf_samples {
    my ($file) = @_;
    my $text =
      output_of( qw(perf script --ns -G -F), 'comm,pid,tid,time,period,event,ip,sym', '-i', $file );
    my @samples;
    for my $line ( split /\n/, $text ) {
        my ( $comm, $thread, $time, $period, $event, $ip, $function ) = split q{ }, $line;
        my ( $pid, $tid ) = split m{/}, $thread;
        my %sample = ( comm => $comm, pid => $pid, tid => $tid, period => $period );
        @sample{qw(address function)} = ( "0x$ip", $function );
        @sample{qw(time_ns event)}    = ( $time =~ s/[.:]//gr, $event =~ s/:\z//r );
        push @samples, \%sample;
    }
    return @samples;
}

# Times count from the first sample. Only the workload's own functions have one right name.
sub comparable {
    my ( $columns, @samples ) = @_;
    my @lines;
    for my $sample (@samples) {
        my $function = $sample->{function} =~ /^touch_/ ? $sample->{function} : q{};
        push @lines, join q{ }, $sample->{time_ns} - $samples[0]{time_ns},
          @{$sample}{ @{$columns} },
          $function;
    }
    return [ sort @lines ];
}

sub agrees {
    my ( $file, $name ) = @_;
    my @columns = qw(event pid tid comm period address);
    my @theirs  = perf_samples($file);
    cmp_ok scalar( grep { $_->{function} =~ /^touch_/ } @theirs ), '>', 20, "$name has samples";
    is_deeply comparable( \@columns, csv_rows('a.tally') ), comparable( \@columns, @theirs ),
      "$name agrees with perf script";
    return;
}

# perf writes no build IDs to a pipe, nor when it compresses.
my %KINDS = (
    'a plain file'      => [ "-e page-faults:u -c 7 -d -o in.data $PAGES",       q{} ],
    'a pipe'            => [ "-e page-faults:u -c 7 -o - $PAGES >in.data",       '--trust-paths' ],
    'a compressed file' => [ "-e page-faults:u -c 3 -z -m 64 -o in.data $PAGES", '--trust-paths' ],
    'a group'  => [ "-e '{page-faults:u,minor-faults:u}' -c 9 -o in.data $PAGES", q{} ],
    'a folder' => [ "-e page-faults:u -c 7 --threads -o in.data $PAGES",          '--trust-paths' ],
    'many processes' =>
      [ '-e page-faults:u -c 7 -o in.data ' . workload('processes') . ' 30', q{} ],
);
for my $kind ( sort keys %KINDS ) {
    my ( $arguments, $options ) = @{ $KINDS{$kind} };
  SKIP: {
        skip "this perf cannot record $kind", 3
          if shell("rm -rf in.data; $RECORD $arguments")->{exit};
        is shell("tally import in.data $options -o a.tally --force")->{exit}, 0, "$kind imports";
        agrees( 'in.data', $kind );
    }
}

subtest 'a group that is read at each sample' => sub {
    plan skip_all => 'this perf cannot sample a group'
      if shell("rm -rf in.data; $RECORD -e '{page-faults,minor-faults}:uS' -c 50 -o in.data $PAGES")
      ->{exit};
    tally(qw(import in.data -o a.tally --force));
    my @theirs = grep { $_->{event} =~ /^minor/ } perf_samples('in.data');
    my @ours   = csv_rows('a.tally');
    is_deeply [ grep { $_ } map { $_->{"count.$theirs[0]{event}"} } @ours ],
      [ map { $_->{period} } @theirs ], 'the member\'s counts are perf script\'s rows for it';
    my $member = ( csv_rows(qw(--table totals a.tally)) )[1];
    is "@{$member}{qw(total total_is)}", sum0( map { $_->{period} } @theirs ) . ' at_least',
      'their sum is a lower bound';
};

subtest 'DWARF stacks are unwound' => sub {
    plan skip_all => 'this perf cannot record stacks for unwinding'
      if shell("$RECORD -e page-faults:u -c 100 --call-graph dwarf -o in.data $PAGES")->{exit};
    plan skip_all => 'tally cannot unwind this architecture'
      if output_of(qw(uname -m)) !~ /^(?:x86_64|aarch64)$/;

    # perf records no build ID for a library that only the stacks pass through.
    tally(qw(import in.data --trust-paths -o a.tally --force));
    agrees( 'in.data', 'the file' );
    my @stacks = grep { /touch_/ } map { $_->{stack} } csv_rows(qw(--stacks a.tally));
    is scalar( grep { /^_start;.*;main;touch_\w+$/ } @stacks ), scalar @stacks,
      'every stack runs from _start through main';
};

subtest 'a killed perf record is salvaged' => sub {
    spew( 'killer', <<"END" );
for turn in \$(seq 200); do
    $PAGES
    [ \$(wc -c <in.data) -gt 20000 ] && break
done
kill -9 \$PPID
END
    shell("rm -f in.data; $RECORD -e page-faults:u -c 7 -m 4 -o in.data sh killer");
    my $result = tally(qw(import in.data --trust-paths -o a.tally --force));
    is $result->{exit}, 3, 'the import says that it is incomplete';
    like $result->{err}, qr/killed/, 'and why';

    # perf reads the same records once the header has their size and lists no features.
    my $bytes = slurp('in.data');
    my $start = my $end = unpack 'x40 Q', $bytes;
    while ( $end + 8 <= length $bytes ) {
        my $size = unpack "x$end x6 S", $bytes;
        last if $end + $size > length $bytes;
        $end += $size;
    }
    substr $bytes, 48, 8, pack 'Q', $end - $start;
    substr $bytes, 72, 32, "\0" x 32;
    my @columns = qw(pid tid period address);
    is_deeply comparable( \@columns, csv_rows('a.tally') ),
      comparable( \@columns, perf_samples( spew( 'mended.data', $bytes ) ) ),
      'every whole sample is kept';
};

subtest 'names come only from the binary that was recorded' => sub {
    my $named = sub {
        tally( qw(import in.data -o a.tally --force), @_ );
        return scalar grep { $_->{module} =~ /program/ && $_->{function} } csv_rows('a.tally');
    };
    local $ENV{HOME} = getcwd . '/home';
    mkdir $_ for qw(home kept);
    copy( $PAGES, $_ ) and chmod 0755, $_ for qw(program kept/program);
    shell("$RECORD -e page-faults:u -c 50 -o in.data ./program");
    unlink 'program';
    copy( workload('spin'), 'program' );
    ok $named->(), 'perf\'s copy in ~/.debug names a rebuilt program';
    shell('rm -r home/.debug');
    is $named->('--trust-paths'), 0, 'another build at the same path names nothing';
    ok $named->(qw(--debug-dir kept)), 'the right build under --debug-dir does';

    shell("$RECORD -B -N -e page-faults:u -c 50 -o in.data kept/program");
    is $named->(), 0, 'without a build ID nothing is named';
    ok $named->('--trust-paths'), 'unless paths are trusted';
};

for my $how ( 'record -o stat.data', 'record -o stat.data -I 10' ) {
    my $printed = shell("perf stat $how -x, -e page-faults:u $PAGES")->{err};
    my $total   = sum0( $printed =~ /(\d+),\s*,page-faults/g );
    tally(qw(import stat.data -o a.tally --force));
  SKIP: {
        skip "perf stat $how printed no count", 1 if !$total;
        is_deeply [ map { "@{$_}{qw(total total_is)}" } csv_rows(qw(--table totals a.tally)) ],
          ["$total exact"], "perf stat $how gives the count that perf printed";
    }
}

subtest 'what perf stat -x appends becomes runs' => sub {
    shell("perf stat -x, -o counts.csv --append -e page-faults:u $PAGES $_ 10") for 100, 1100;
    tally(qw(import counts.csv -o a.tally --force));
    is_deeply [ map { $_->{total} } csv_rows(qw(--table totals a.tally)) ],
      [ slurp('counts.csv') =~ /^(\d+),/mg ], 'each with its count';
};

done_testing;
