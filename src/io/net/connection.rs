//! The two kinds of connection that ureq cannot make as git and Go do.

use std::io::{Read, Write};
use std::sync::Arc;

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use ureq::Error;
use ureq::unversioned::transport::{
    Buffers, ConnectProxyConnector, ConnectionDetails, Connector, LazyBuffers, NextTimeout, SocksConnector,
    TcpConnector, Transport, TransportAdapter,
};

/// Plain HTTP goes to a proxy with the whole URL in its first line, since most proxies tunnel only to port 443. ureq
/// writes only a path there, so we give it this path followed by the URL, and drop it on the way out.
pub const FORWARD: &str = "/.krmfn-forward/";

pub fn connector(tls: Option<Arc<ClientConfig>>) -> impl Connector {
    let tunnel = ().chain(SocksConnector::default()).chain(ConnectProxyConnector::default());
    tunnel.chain(TcpConnector::default()).chain(Finish(tls))
}

#[derive(Debug)]
struct Finish(Option<Arc<ClientConfig>>);

impl<In: Transport> Connector<In> for Finish {
    type Out = Link;

    fn connect(&self, details: &ConnectionDetails, below: Option<In>) -> Result<Option<Link>, Error> {
        let Some(below) = below.map(Transport::boxed) else { return Ok(None) };
        let Some(config) = self.0.clone().filter(|_| details.needs_tls()) else { return Ok(Some(Link::Plain(below))) };
        let host = details.uri.host().unwrap_or("").trim_matches(['[', ']']).to_owned();
        let name = ServerName::try_from(host).map_err(|_| Error::Tls("the host's name is not valid"))?;
        let mut stream = StreamOwned::new(
            ClientConnection::new(config, name)?,
            TransportAdapter::new(below, details.current_time.clone()),
        );
        stream.sock.set_timeout(details.timeout);
        stream.conn.complete_io(&mut stream.sock)?;
        let buffers = LazyBuffers::new(details.config.input_buffer_size(), details.config.output_buffer_size());
        Ok(Some(Link::Secure(Box::new(stream), buffers)))
    }
}

enum Link {
    Plain(Box<dyn Transport>),
    Secure(Box<StreamOwned<ClientConnection, TransportAdapter>>, LazyBuffers),
}

impl Transport for Link {
    fn buffers(&mut self) -> &mut dyn Buffers {
        match self {
            Link::Plain(below) => below.buffers(),
            Link::Secure(_, buffers) => buffers,
        }
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let amount = drop_forward_path(&mut self.buffers().output()[..amount]);
        match self {
            Link::Plain(below) => below.transmit_output(amount, timeout),
            Link::Secure(stream, buffers) => {
                stream.sock.set_timeout(timeout);
                Ok(stream.write_all(&buffers.output()[..amount]).and_then(|()| stream.flush())?)
            }
        }
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        match self {
            Link::Plain(below) => below.await_input(timeout),
            Link::Secure(stream, buffers) => {
                stream.sock.set_timeout(timeout);
                let count = stream.read(buffers.input_append_buf())?;
                buffers.input_appended(count);
                Ok(count > 0)
            }
        }
    }

    fn is_open(&mut self) -> bool {
        match self {
            Link::Plain(below) => below.is_open(),
            Link::Secure(stream, _) => stream.sock.get_mut().is_open(),
        }
    }

    fn is_tls(&self) -> bool {
        matches!(self, Link::Secure(..))
    }
}

impl std::fmt::Debug for Link {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Link")
    }
}

/// Returns the length that is left.
fn drop_forward_path(output: &mut [u8]) -> usize {
    let method = ["GET ", "HEAD ", "POST "].into_iter().find(|method| output.starts_with(method.as_bytes()));
    match method.map(str::len).filter(|start| output[*start..].starts_with(FORWARD.as_bytes())) {
        Some(start) => {
            output.copy_within(start + FORWARD.len().., start);
            output.len() - FORWARD.len()
        }
        None => output.len(),
    }
}
