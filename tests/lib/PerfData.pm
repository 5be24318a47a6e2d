package PerfData;

# Makes perf.data files whose contents are known, in forms that the installed perf cannot write.
#
#     my $file = PerfData->new( big_endian => 1, events => [ { name => 'faults', period => 10 } ] );
#     $file->comm( time => 5, name => 'demo' );
#     $file->sample( time => 7, ip => 0x1000 );
#     spew( 'a.data', $file->file_bytes );    # or pipe_bytes
#
# Event N has the ID N + 100. Records have pid 10, tid 11 and CPU 3, and belong to event 0 unless
# given another `event`. An event's `more` adds bits to its sample_type, whose bytes are a
# sample's `tail`.

use strict;
use warnings;

my $BASE_FIELDS = 0x1_0187;    # IDENTIFIER, IP, TID, TIME, CPU, PERIOD
my $FIRST_ID    = 100;
my %FEATURE     = ( host => 3, arch => 6, command => 11, events => 12 );

sub new {
    my ( $class, %options ) = @_;
    return bless { attr_size => 128, long_size => 8, data => q{}, %options }, $class;
}

# pack, in the file's byte order.
sub bytes {
    my ( $self, $template, @values ) = @_;
    return pack "($template)" . ( $self->{big_endian} ? '>' : '<' ), @values;
}

sub padded { my ($text) = @_; return $text . "\0" x ( 8 - length($text) % 8 ) }

sub add {
    my ( $self, $type, $misc, $body ) = @_;
    $self->{data} .= $self->bytes( 'L S S', $type, $misc, 8 + length $body ) . $body;
    return;
}

sub id_of { my (%fields) = @_; return $FIRST_ID + ( $fields{event} // 0 ) }

sub add_stamped {
    my ( $self, $type, $body, %fields ) = @_;
    my $trailer = $self->bytes( 'L L Q L L Q', 10, 11, $fields{time} // 0, 3, 0, id_of(%fields) );
    return $self->add( $type, $fields{misc} // 2, $body . $trailer );
}

sub sample {
    my ( $self, %fields ) = @_;
    my @values = ( id_of(%fields), $fields{ip}, 10, 11, $fields{time}, 3, 0, $fields{period} // 1 );
    return $self->add( 9, 2,
        $self->bytes( 'Q Q L L Q L L Q', @values ) . ( $fields{tail} // q{} ) );
}

sub comm {
    my ( $self, %fields ) = @_;
    return $self->add_stamped( 3, $self->bytes( 'L L', 10, 11 ) . padded( $fields{name} ),
        %fields );
}

sub mmap {
    my ( $self, %fields ) = @_;
    my $range = $self->bytes( 'L L Q Q Q', 10, 11, @fields{qw(start length)}, 0 );
    return $self->add_stamped( 1, $range . padded( $fields{path} ), %fields );
}

sub lost {
    my ( $self, %fields ) = @_;
    return $self->add_stamped( 2, $self->bytes( 'Q Q', id_of(%fields), $fields{count} ), %fields );
}

sub lost_samples {
    my ( $self, %fields ) = @_;
    return $self->add_stamped( 13, $self->bytes( 'Q', $fields{count} ), %fields );
}

sub throttle {
    my ( $self, %fields ) = @_;
    return $self->add_stamped( 5, $self->bytes( 'Q3', $fields{time}, id_of(%fields), 0 ), %fields );
}

sub end_round { my ($self) = @_; return $self->add( 68, 0, q{} ) }

# Wraps the records so far in one zstd frame of raw blocks, cut into records of `size` bytes.
sub compress {
    my ( $self, $type, $size ) = @_;
    my $stream = "\x28\xb5\x2f\xfd\x00\x58";
    $stream .= substr( pack( 'V', length() << 3 ), 0, 3 ) . $_ for unpack '(a100)*', $self->{data};
    $self->{data} = q{};
    for my $piece ( unpack "(a$size)*", $stream ) {
        my $sized = $self->bytes( 'Q', length $piece ) . padded($piece);
        $self->add( $type, 0, $type == 83 ? $sized : $piece );
    }
    return;
}

# A big-endian compiler numbers bit-fields from the top of each byte.
sub attr_bytes {
    my ( $self, $event ) = @_;
    my @bits = (0) x 64;
    $bits[$_] = 1 for 18, @{ $event->{flag_bits} // [] };
    my $flags  = pack $self->{big_endian} ? 'B64' : 'b64', join q{}, @bits;
    my @fields = ( $event->{type} // 1, $self->{attr_size}, $event->{config} // 2 );
    push @fields, $event->{period} // 1, $BASE_FIELDS | ( $event->{more} // 0 );
    my $attr = $self->bytes( 'L L Q Q Q Q', @fields, $event->{read_format} // 0 ) . $flags;
    $attr .= $self->bytes( 'x24 Q Q', $event->{branch_type} // 0, $event->{regs_user} // 0 );
    return pack "a$self->{attr_size}", $attr;
}

sub string {
    my ( $self, $text ) = @_;
    return $self->bytes( 'L/a*', padded($text) );
}

sub features {
    my ($self) = @_;
    my @events = @{ $self->{events} };
    my $names  = $self->bytes( 'L L', scalar @events, $self->{attr_size} );
    for my $index ( 0 .. $#events ) {
        $names .= $self->attr_bytes( $events[$index] ) . $self->bytes( 'L', 1 );
        $names .= $self->string( $events[$index]{name} ) . $self->bytes( 'Q', $FIRST_ID + $index );
    }
    my $command = $self->bytes( 'L', 2 ) . $self->string('perf') . $self->string('record');
    return (
        [ $FEATURE{host},    $self->string('made-up') ],
        [ $FEATURE{arch},    $self->string( $self->{arch} // 's390x' ) ],
        [ $FEATURE{command}, $command ],
        [ $FEATURE{events},  $names ],
    );
}

sub magic { my ($self) = @_; return $self->{big_endian} ? '2ELIFREP' : 'PERFILE2' }

sub pipe_bytes {
    my ($self) = @_;
    my $head = PerfData->new( %{$self}, data => q{} );
    $head->add( 80, 0, $self->bytes( 'Q', $_->[0] ) . $_->[1] ) for $self->features;
    for my $index ( 0 .. $#{ $self->{events} } ) {
        my $attr = $self->attr_bytes( $self->{events}[$index] );
        $head->add( 64, 0, $attr . $self->bytes( 'Q', $FIRST_ID + $index ) );
    }
    return $self->magic . $self->bytes( 'Q', 16 ) . $head->{data} . $self->{data};
}

# Where the records start in file_bytes.
sub data_offset {
    my ($self) = @_;
    return 104 + @{ $self->{events} } * ( 8 + $self->{attr_size} + 16 );
}

sub file_bytes {
    my ($self) = @_;
    my @events = @{ $self->{events} };
    my $ids    = $self->bytes( 'Q*', map { $FIRST_ID + $_ } 0 .. $#events );
    my $attrs  = join q{},
      map { $self->attr_bytes( $events[$_] ) . $self->bytes( 'Q Q', 104 + 8 * $_, 8 ) }
      0 .. $#events;

    my @features = $self->features;
    my $at       = $self->data_offset + length( $self->{data} ) + 16 * @features;
    my ( $bits, $table, $contents ) = ( 0, q{}, q{} );
    for my $feature (@features) {
        $bits |= 1 << $feature->[0];
        $table    .= $self->bytes( 'Q Q', $at + length $contents, length $feature->[1] );
        $contents .= $feature->[1];
    }
    my @sections = ( 104 + length $ids, length $attrs, $self->data_offset, length $self->{data} );
    my $header   = $self->bytes( 'Q8', 104, $self->{attr_size} + 16, @sections, 0, 0 );
    $header .= pack 'a32', $self->bytes( $self->{long_size} == 4 ? 'L' : 'Q', $bits );
    return $self->magic . $header . $ids . $attrs . $self->{data} . $table . $contents;
}

1;
