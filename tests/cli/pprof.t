# The export, as the real pprof reads it.
use strict;
use warnings;
use Recording qw(recording);
use Tally qw(tally run output_of csv_rows have_program);
use Test::More;

my %libc = ( module => '/lib/libc.so.6', build_id => 'abcd' );
recording(
    'recording.tally',
    {
        facts   => { program => '/bin/prog' },
        events  => [ { name => 'page-faults', period => 10, value => 10_000, lost_samples => 400 } ],
        samples => [
            { stack => [ { function => 'start', %libc }, 'main', { offset => 0x77, %libc } ], repeat => 50 },
            { stack => 'main;walk;walk;walk', repeat => 150, comm => 'worker', tid => 101 },
            { stack => [ 'main', '_ZN3VecIiE4pushEi' ], repeat => 70 },
            { stack => [ 'main', "bad\e\xff" ], repeat => 30 },
            {
                repeat => 300,
                stack  => [
                    'main',
                    { function => 'outer', offset => 0x500, file => 'a.c', line => 7 },
                    { function => 'inner', offset => 0x500, file => 'a.h', line => 3, inlined => 1 }
                ]
            }
        ]
    }
);

like output_of(qw(tally pprof)), qr/\A\x1f\x8b/, 'the profile is gzipped';
recording( 'huge.tally', { samples => [ { period => '9223372036854775808' } ] } );
like tally(qw(pprof huge.tally))->{err}, qr/beyond pprof's signed 64-bit/,
  'a total that would turn negative is refused';

my @pprof = have_program('pprof') ? 'pprof' : qw(go tool pprof);

sub pprof {
    my @arguments = @_;
    return output_of( @pprof, @arguments, 'profile.pb.gz' );
}

# By function, [flat, cumulative].
sub top {
    my @arguments = @_;
    return { map { /^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(.*?)(?: \(inline\))?$/ ? ( $3 => [ $1, $2 ] ) : () }
          split /\n/, pprof( qw(-top -nodefraction=0), @arguments ) };
}

SKIP: {
    skip 'no pprof, nor go tool pprof', 10 if run( @pprof, '-help' )->{exit} == 127;
    output_of(qw(tally pprof -o profile.pb.gz));

    my ( %events, %samples );
    for my $row ( csv_rows(qw(--table functions)) ) {
        my $name = $row->{function} =~ /\A(?:\[unknown\])?\z/ ? '[libc.so.6]' : $row->{function};
        $name = 'bad\x1b\xff' if $name =~ /\Abad/;
        $events{$name}  = [ @{$row}{qw(sampled inclusive_sampled)} ];
        $samples{$name} = [ @{$row}{qw(samples inclusive_samples)} ];
    }
    is_deeply top(), \%events, 'pprof gives each function the events that tally does';
    is_deeply top('-sample_index=samples'), \%samples, 'and the samples';
    like pprof('-top'), qr/of 6000 total/, 'its total is what was sampled';
    is_deeply [ sort keys %{ top('-tagfocus=comm=worker') } ], [qw(main walk)], 'threads are labels';

    my $raw = pprof('-raw');
    like $raw, qr/0x500 M=1 inner a\.h:3\b.*\n +outer a\.c:7\b/, 'inlined lines share a location';
    like $raw, qr{^1: \S+ /bin/prog .*\n2: \S+ /lib/libc\.so\.6 abcd }m,
      'mappings have build IDs, and the program is first';
    like $raw, qr/pid:\[100\] tid:\[101\]/, 'a label holds the IDs';
    like pprof('-comments'), qr/cover 60.0% of the true total, 10,000.*^ +lost +4,000/ms,
      'the ledger is in the comments';

    output_of(qw(tally pprof --gaps -o profile.pb.gz));
    like pprof('-top'), qr/of 10000 total.* 4000 .*\[lost\]/s, 'with gaps, its total is the true one';

    recording( 'clock.tally',
        { events => [ { name => 'task-clock', freq => 1000 } ], samples => [ { repeat => 250 } ] } );
    output_of(qw(tally pprof clock.tally -o profile.pb.gz));
    like pprof('-top'), qr/of 250ms total/, 'a clock is a time';
}

done_testing;
