package Recording;

# Recordings with contents known by construction, written through libtally.
#
#     recording( 'a.tally', RUN... )      gives the path. A RUN is a hash; every key is optional:
#
#     command => [ 'prog', 'x' ], labels => { commit => 'abc' }, facts => { host => 'h' },
#     notes => { key => 'text' }, id => 32 hex digits, origin => 'perf_data',
#     started_ns, time_resolution_ns, exit_code, signal, wall_ns, user_ns, system_ns, max_rss_bytes,
#     status => 'incomplete' or 'damaged' (as stored) or 'cut' (no last checkpoint and no end),
#     chunk_rows, segment_bytes, level (for the writer),
#     events  => [ EVENT... ],    by default page-faults with period 1
#     samples => [ SAMPLE or { checkpoint => NS, readings => [ READING... ] }
#                  or { skip => SAMPLES, event => 0 } ... ]
#
# An EVENT is { name, period or freq (else it is only counted), unit, scale, pmu, type, config,
# exclude_kernel, exclude_user, member, rusage, not_supported, no_attr, and a last READING's keys }.
# Well-known names bring their type, config and unit; any other is a hardware event.
#
# A READING has the members of struct tally_reading, and lower_bound, estimate and loss_inexact.
# By default `value` is the sum of the periods so far, the counter ran all the time, and nothing was
# lost or throttled. Give undef for what is unknown, here and in a RUN or SAMPLE.
#
# A SAMPLE is { stack => [ FRAME... ] from the root, or 'main;work', event (an index), repeat,
# period, time_ns, step_ns, comm, pid, tid, cpu, address, data_address, weight, counts => [ N... ] }.
# By default samples are 1 ms apart, in thread 100 of 'prog', on CPU 0.
#
# A FRAME is a function's name, or { function, module (a path), build_id, kind => 'kernel', offset,
# offset_kind, file, line, inlined, return, truncated }. By default it is in /bin/prog, at an offset
# of its own.

use strict;
use warnings;
use Digest::MD5 qw(md5_hex);
use Exporter qw(import);
use List::Util qw(any sum0);
use Tally qw(helper output_of spew);

our @EXPORT_OK = qw(recording);

my $MS       = 1_000_000;
my %SOFTWARE = (
    'cpu-clock'        => 0,
    'task-clock'       => 1,
    'page-faults'      => 2,
    'context-switches' => 3,
    'cpu-migrations'   => 4
);
my %HARDWARE = (
    cycles             => 0,
    instructions       => 1,
    'cache-references' => 2,
    'cache-misses'     => 3,
    branches           => 4,
    'branch-misses'    => 5
);
my %ORIGIN = ( other    => 0, recorded   => 1, perf_data => 2, perf_stat => 3 );
my %STATUS = ( complete => 0, incomplete => 2, damaged   => 3 );
my %KIND   = ( other    => 0, file       => 1, kernel    => 2, vdso => 3, jit => 4 );
my @FIELDS = qw(time_ns comm cpu period stack address data_address weight counts);
my @KNOWN =
  qw(value reference_ns running_ns twin_value tasks cpus lost_samples throttles dropped_samples);
my $runs_made = 0;

sub line {
    my ( $verb, %values ) = @_;
    my @words = map { "$_=" . $values{$_} =~ s/([^!-\$&-~])/sprintf '%%%02X', ord $1/ger }
      grep { defined $values{$_} && !ref $values{$_} } sort keys %values;
    return "$verb @words\n";
}

sub pair_lines {
    my ( $verb, $pairs ) = @_;
    return map { line( $verb, key => $_, value => $pairs->{$_} ) } sort keys %{ $pairs // {} };
}

# A set of bits, from the lowest up.
sub bits {
    my @flags = @_;
    return sum0 map { $flags[$_] ? 1 << $_ : 0 } 0 .. $#flags;
}

sub event_line {
    my ( $event, $fields ) = @_;
    my $kind    = $event->{name} =~ s/:[ukhp]+\z//r;
    my $rate    = $event->{period} // $event->{freq};
    my $type    = $event->{type}   // ( exists $SOFTWARE{$kind} ? 1 : exists $HARDWARE{$kind} ? 0 : 4 );
    my @exclude = @{$event}{qw(exclude_user exclude_kernel)};
    return line(
        'event',
        unit   => $kind =~ /-clock\z/ ? 'ns' : q{},
        config => $SOFTWARE{$kind} // $HARDWARE{$kind},
        %{$event},
        type          => $event->{no_attr} ? undef : $type,
        sample_period => $rate,
        attr_flags    => bits( (0) x 4, @exclude, (0) x 4, $event->{freq} ),
        flags         => bits( $rate,   @{$event}{qw(not_supported rusage member)} ),
        fields        => $rate ? $fields : 0
    );
}

sub frame_line {
    my ( $state, $given ) = @_;
    my %frame = ( module => '/bin/prog', ref $given ? %{$given} : ( function => $given ) );
    return line( 'frame', flags => 4 ) if $frame{truncated};
    my $offsets = $state->{offsets};
    my $next    = 0x1000 + 0x10 * keys %{$offsets};
    $frame{offset} //= $offsets->{ $frame{function} // q{} } //= $next;
    $state->{address} = $frame{offset};
    my $kind = $KIND{ $frame{kind} // 'file' };
    return line(
        'frame', %frame,
        path        => $frame{module},
        kind        => $kind,
        offset_kind => $frame{offset_kind} // ( $kind == 1 ? 1 : 0 ),
        flags       => bits( @frame{qw(return inlined)} )
    );
}

sub default_period {
    my ($event) = @_;
    return $event->{period} // ( $event->{name} =~ /-clock/ ? int( 1e9 / $event->{freq} ) : 1 );
}

sub sample_lines {
    my ( $state, $given ) = @_;
    my $index  = $given->{event} // 0;
    my %sample = (
        repeat  => 1,
        time_ns => $state->{time_ns},
        step_ns => $MS,
        comm    => 'prog',
        pid     => 100,
        tid     => $given->{pid} // 100,
        cpu     => 0,
        period  => default_period( $state->{events}[$index] ),
        stack   => 'main',
        %{$given}
    );
    my @stack = ref $sample{stack} ? @{ $sample{stack} } : split /;/, $sample{stack} // q{};
    $state->{address} = undef;
    my @frames = map { frame_line( $state, $_ ) } @stack;
    $sample{address} = $state->{address} if !exists $sample{address};
    $state->{time_ns} = $sample{time_ns} + $sample{repeat} * $sample{step_ns}
      if defined $sample{time_ns};
    $state->{sums}[$index] += $sample{repeat} * ( $sample{period} // 0 );
    my $missing = $state->{fields}[$index] & bits( map { !defined $sample{$_} } @FIELDS );
    my $counts  = join q{}, map { " count=$_" } @{ $sample{counts} // [] };
    return @frames, line( 'sample', %sample, missing => $missing ) =~ s/\n/$counts\n/r;
}

sub skip_line {
    my ( $state, $skip ) = @_;
    my $index   = $skip->{event} // 0;
    my $sampled = $skip->{skip} * default_period( $state->{events}[$index] );
    $state->{sums}[$index] += $sampled;
    return line( 'skip', event => $index, samples => $skip->{skip}, sampled => $sampled );
}

sub checkpoint_lines {
    my ( $state, $time_ns, $readings, $final ) = @_;
    my @lines;
    for my $index ( 0 .. $#{ $state->{events} } ) {
        my ( $event, $given ) = ( $state->{events}[$index], $readings->[$index] // {} );
        my $reference = $given->{reference_ns} // $time_ns;
        my %reading   = (
            value        => $state->{sums}[$index] // 0,
            reference_ns => $reference,
            running_ns   => $reference,
            ( $event->{period} || $event->{freq} )
            ? ( tasks => 1, cpus => 1, lost_samples => 0, throttles => 0, dropped_samples => 0 )
            : (),
            defined $given->{twin_value} ? ( twin_running_ns => $reference ) : (),
            %{$given}
        );
        %reading = () if $event->{not_supported};
        push @lines,
          line(
            'reading', %reading,
            known => bits( map { defined $reading{$_} } @KNOWN ),
            flags => bits( @reading{qw(lower_bound estimate loss_inexact)} )
          );
    }
    return @lines, line( 'checkpoint', time_ns => $time_ns, flags => $final );
}

sub end_lines {
    my ( $state, $run ) = @_;
    return line('flush') if $run->{status} eq 'cut';
    my $wall_ns = $state->{time_ns} > 1000 * $MS && $state->{time_ns} < 1e18 ? $state->{time_ns} : 1000 * $MS;
    my %outcome = ( exit_code => 0, wall_ns => $wall_ns, %{$run} );
    $outcome{user_ns} //= 0 if defined $outcome{system_ns};
    my $known = bits( map { defined $outcome{$_} } qw(exit_code wall_ns user_ns max_rss_bytes) );
    my $final = $run->{status} eq 'incomplete' ? 0 : 1;
    return checkpoint_lines( $state, $outcome{wall_ns} // $wall_ns, $state->{events}, $final ),
      line( 'end', %outcome, known => $known, status => $STATUS{ $run->{status} } );
}

# Every sampled event has the first six fields, and the others if one of its samples has them.
sub fields_of {
    my ( $run, $index ) = @_;
    my @own = grep { ( $_->{event} // 0 ) == $index } @{ $run->{samples} };
    my @has;
    for my $field ( @FIELDS[ 6 .. $#FIELDS ] ) {
        push @has, scalar any { defined $_->{$field} } @own;
    }
    return bits( (1) x 6, @has );
}

sub run_lines {
    my ($given) = @_;
    my %run = (
        id         => md5_hex( $runs_made++ ),
        started_ns => '1700000000000000000',
        origin     => 'recorded',
        status     => 'complete',
        command    => ['prog'],
        events     => [ { name => 'page-faults', period => 1 } ],
        samples    => [],
        %{$given}
    );
    my @indexes = 0 .. $#{ $run{events} };
    my @fields  = map { fields_of( \%run, $_ ) } @indexes;
    my $state   = { events => $run{events}, fields => \@fields, time_ns => $MS, offsets => {} };
    my @lines   = (
        line( 'open', %run ),
        ( map { line( 'argument', value => $_ ) } @{ $run{command} } ),
        pair_lines( 'label', $run{labels} ),
        pair_lines( 'fact',  $run{facts} ),
        ( map { event_line( $run{events}[$_], $fields[$_] ) } @indexes ),
        line( 'begin', %run, origin => $ORIGIN{ $run{origin} } ),
        pair_lines( 'note', $run{notes} )
    );
    for my $step ( @{ $run{samples} } ) {
        push @lines,
            exists $step->{checkpoint} ? checkpoint_lines( $state, @{$step}{qw(checkpoint readings)}, 0 )
          : exists $step->{skip}       ? skip_line( $state, $step )
          :                              sample_lines( $state, $step );
    }
    return @lines, end_lines( $state, \%run );
}

sub recording {
    my ( $path, @runs ) = @_;
    my $script = spew( "$path.script", map { run_lines($_) } @runs ? @runs : {} );
    spew( $path, output_of( { stdin => $script }, helper('compose') ) );
    unlink $script;
    return $path;
}

1;
