# The same work, recorded by tally and by perf.
use strict;
use warnings;
use Binaries   qw(need_programs);
use File::Copy qw(cp);
use List::Util qw(sum0);
use Recorder   qw(why_not_recording recorded totals_of);
use Tally      qw(csv_rows have_program output_of run spew workload);
use Test::More;

need_programs('perf');
if ( my $reason = why_not_recording() ) { plan skip_all => $reason }
my @PERF_RECORD = qw(perf record -q -N -B --no-bpf-event -o perf.data);
plan skip_all => 'perf cannot record here' if run( @PERF_RECORD, qw(-e page-faults true) )->{exit};

# Shares of the samples, by the name of each named function.
sub shares {
    my ( $samples, $total ) = @_;
    return { map { $_ => $samples->{$_} / $total } keys %{$samples} };
}

sub by_tally {
    my @arguments = @_;
    recorded( 'run.tally', @arguments );
    my @rows = csv_rows(qw(--table functions run.tally));
    my %samples;
    $samples{ $_->{function} } += $_->{samples} for grep { $_->{function} =~ /^[^\[]/ } @rows;
    return shares( \%samples, sum0 map { $_->{samples} } @rows );
}

sub by_perf {
    my @arguments = @_;
    output_of( @PERF_RECORD, @arguments );
    my ( %samples, $total );
    for ( split /\n/, output_of( qw(perf report --stdio -q -i perf.data -F), 'sample,sym' ) ) {
        my ( $count, $name ) = /^\s*(\d+)\s+\[.\] (.*?)\s*$/ or next;
        $total += $count;
        $samples{$name} += $count if $name !~ /^0x|^0+$/;
    }
    return shares( \%samples, $total );
}

sub top {
    my ( $shares, $count ) = @_;
    return ( sort { $shares->{$b} <=> $shares->{$a} } keys %{$shares} )[ 0 .. $count - 1 ];
}

subtest 'known page faults' => sub {
    cp( workload('pages'), 'pages' ) or BAIL_OUT("cannot copy: $!");
    recorded(qw(pages.tally -e page-faults -c 1 ./pages));
    my ($counted) = run(qw(perf stat -e page-faults -x ; ./pages))->{err} =~ /^(\d+);/m;
    unlink 'pages';
    my $folded = output_of(qw(tally folded pages.tally));
    like $folded, qr/;main;touch_first 4000$/m,  'the first function has its 4,000';
    like $folded, qr/;main;touch_second 2000$/m, 'the second has its 2,000';
    cmp_ok abs( totals_of( 'pages.tally', 'page-faults' )->{total} - $counted ), '<=', 10,
      q{the total is within a few faults of perf stat's};
};

subtest 'a program with threads' => sub {
    my @arguments = ( qw(-e task-clock:u -c 250000), workload('spin'), 200, 3 );
    is_deeply [ top( by_tally(@arguments), 3 ) ], [ top( by_perf(@arguments), 3 ) ],
      'has the same top functions';
};

# Page faults fall in the same places from run to run, where a short compile's time would not.
subtest 'a compile' => sub {
    plan skip_all => 'needs g++' if !have_program('g++');
    spew( 'source.cc', "#include <map>\nint find(std::map<int, int> &m) { return m[1]; }\n" );
    my @arguments = qw(-e page-faults:u -c 1 -m 256 g++ -O2 -c source.cc);
    my ( $ours, $theirs ) = ( by_tally(@arguments), by_perf(@arguments) );
    my @names = ( top( $ours, 5 ), top( $theirs, 5 ) );
    my @apart = grep {
             abs( ( $ours->{$_} // 0 ) - ( $theirs->{$_} // 0 ) ) > 0.02
          || !$ours->{$_}
          || !$theirs->{$_}
    } @names;
    is "@apart", q{}, 'has the same top functions, with the same shares';
    note sprintf '%5.2f%% %5.2f%% %s', 100 * $ours->{$_}, 100 * $theirs->{$_}, $_
      for top( $theirs, 5 );
};

done_testing;
