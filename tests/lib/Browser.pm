package Browser;

# Headless Chromium, used as a person would: by mouse and keyboard. It needs node, but no package.
# TALLY_BROWSER names the program, if it is not on PATH under a usual name.

use strict;
use warnings;
use Carp qw(croak);
use IPC::Open2 qw(open2);
use JSON::PP;
use List::Util qw(first);
use MIME::Base64 qw(decode_base64);
use Tally qw(source_path have_program spew);

my $JSON = JSON::PP->new->utf8->allow_nonref;

# Gives undef where there is no browser, or it cannot start.
sub start {
    my ($class) = @_;
    my $program = $ENV{TALLY_BROWSER}
      // first { have_program($_) } qw(chromium chromium-browser google-chrome);
    return if !$program || !have_program('node');
    my $pid  = open2( my $from, my $to, 'node', source_path('tests/browser/drive.js'), $program );
    my $self = bless { pid => $pid, from => $from, to => $to }, $class;
    local $SIG{PIPE} = 'IGNORE';
    return eval { $self->resize( 1280, 900 ); $self };
}

sub DESTROY {
    my ($self) = @_;
    local $? = $?;
    close $self->{to};
    waitpid $self->{pid}, 0;
    return;
}

sub command {
    my ( $self, $method, %params ) = @_;
    local $SIG{ALRM} = sub { croak "the browser does not answer $method" };
    alarm 200;
    print { $self->{to} } $JSON->encode( { method => $method, params => \%params } ), "\n";
    my $line = readline $self->{from};
    alarm 0;
    $self->{last} = $JSON->decode( $line // croak 'the browser has gone' );
    return $self->{last}{result};
}

# Since the start: errors and messages on the console, and the URLs requested.
sub problems { my ($self) = @_; return $self->{last}{problems} }
sub requests { my ($self) = @_; return $self->{last}{requests} }

sub resize {
    my ( $self, $width, $height ) = @_;
    return $self->command( 'Emulation.setDeviceMetricsOverride',
        width => 0 + $width, height => 0 + $height, deviceScaleFactor => 1, mobile => JSON::PP::false );
}

sub prefer {
    my ( $self, $scheme ) = @_;
    return $self->command( 'Emulation.setEmulatedMedia',
        features => [ { name => 'prefers-color-scheme', value => $scheme } ] );
}

# The value of an expression once the page has been drawn. In it, all(SELECTOR) is an array.
sub evaluate {
    my ( $self, $expression ) = @_;
    my $reply = $self->command(
        'Runtime.evaluate',
        expression => 'new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))'
          . ".then((_, all = s => [...document.querySelectorAll(s)]) => $expression)",
        awaitPromise  => JSON::PP::true,
        returnByValue => JSON::PP::true
    );
    croak "$expression: $reply->{result}{description}" if $reply->{exceptionDetails};
    return $reply->{result}{value};
}

sub visit {
    my ( $self, $path ) = @_;
    $self->command( 'Page.navigate', url => $path );
    return $self->evaluate('0');
}

# The text of each element that a selector finds.
sub texts {
    my ( $self, $selector ) = @_;
    return $self->evaluate( 'all(' . $JSON->encode($selector) . ').map(e => e.innerText)' );
}

# The same for table rows, as lists of cells.
sub rows {
    my ( $self, $selector ) = @_;
    return [ map { [ split /\t/, s/\n//gr, -1 ] } @{ $self->texts($selector) } ];
}

# Moves the mouse to the first element that a selector finds, among those that hold the text.
sub point_at {
    my ( $self, $selector, $text ) = @_;
    my ( $quoted, $part ) = map { $JSON->encode( $_ // q{} ) } $selector, $text;
    my $place = $self->evaluate( <<"END" );
{ const element = all($quoted).find(e => e.textContent.includes($part));
  element.scrollIntoView({block: 'nearest'});
  const {x, y, width, height} = element.getBoundingClientRect();
  return {x: x + width / 2, y: y + height / 2}; }
END
    $self->command( 'Input.dispatchMouseEvent', type => 'mouseMoved', %{$place} );
    return $place;
}

sub click {
    my ( $self, @target ) = @_;
    my %click = ( %{ $self->point_at(@target) }, button => 'left', clickCount => 1 );
    $self->command( 'Input.dispatchMouseEvent', type => $_, %click ) for qw(mousePressed mouseReleased);
    return;
}

# Keys are single characters, or names from this table.
my %KEY_CODES = (
    Backspace => 8,  Tab => 9,      Enter => 13,      Escape => 27,
    ArrowLeft => 37, ArrowUp => 38, ArrowRight => 39, ArrowDown => 40
);

sub press {
    my ( $self, @keys ) = @_;
    for my $key (@keys) {
        my %stroke = ( key => $key, windowsVirtualKeyCode => $KEY_CODES{$key} // 0 );
        my $text   = $key eq 'Enter' ? "\r" : $KEY_CODES{$key} ? q{} : $key;
        $self->command( 'Input.dispatchKeyEvent', type => 'keyDown', text => $text, %stroke );
        $self->command( 'Input.dispatchKeyEvent', type => 'keyUp', %stroke );
    }
    return;
}

sub screenshot {
    my ( $self, $path ) = @_;
    $self->evaluate('0');
    return spew( $path, decode_base64( $self->command('Page.captureScreenshot')->{data} ) );
}

1;
