<#
.SYNOPSIS
Installs stint from a release, on Windows.
.PARAMETER Source
A directory or an https URL that holds checksums.txt and the archives.
.PARAMETER BinDir
Where stint.exe goes. It is added to your PATH unless -NoPath is given.
#>
param(
    [Parameter(Mandatory)] [string] $Source,
    [string] $BinDir = (Join-Path $env:LOCALAPPDATA 'Programs\stint'),
    [switch] $NoPath
)
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue' # the bar slows a download tenfold in Windows PowerShell

function Get-ReleaseFile([string] $Name) {
    $path = Join-Path $work $Name
    if ($Source -like 'https://*') {
        Invoke-WebRequest -UseBasicParsing -Uri "$($Source.TrimEnd('/'))/$Name" -OutFile $path
    } elseif ($Source -like '*://*') {
        throw 'A release must come over https.'
    } else {
        Copy-Item -LiteralPath (Join-Path $Source $Name) -Destination $path
    }
    $path
}

# Windows lets a running binary be renamed but not replaced. stint upgrade uses the same names.
function Install-Binary([string] $New) {
    $target = Join-Path $BinDir 'stint.exe'
    if (Test-Path -LiteralPath $target) {
        Move-Item -LiteralPath $target -Destination (Join-Path $BinDir ".stint-old-$([guid]::NewGuid())")
    }
    Move-Item -LiteralPath $New -Destination $target
    Get-ChildItem -LiteralPath $BinDir -Force -Filter '.stint-old-*' | Remove-Item -Force -ErrorAction SilentlyContinue
}

# It goes through the registry, since [Environment] would expand each %NAME% in the PATH for good.
function Add-ToPath {
    $entries = @((Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' -ne '')
    if ($entries -contains $BinDir) { return }
    Set-ItemProperty 'HKCU:\Environment' -Name Path -Type ExpandString -Value (($entries + $BinDir) -join ';')
    [Environment]::SetEnvironmentVariable('STINT_INSTALL', $null, 'User') # tells other programs of the change
    Write-Host "Added $BinDir to your PATH. Open a new terminal."
}

$arch = if ('ARM64' -in $env:PROCESSOR_ARCHITECTURE, $env:PROCESSOR_ARCHITEW6432) { 'arm64' } else { 'amd64' }
$BinDir = (New-Item -ItemType Directory -Force -Path $BinDir).FullName
$work = (New-Item -ItemType Directory -Path (Join-Path $BinDir "install-$([guid]::NewGuid())")).FullName
try {
    $pattern = "^([0-9a-f]{64}) [ *](stint_[0-9A-Za-z.+-]+_windows_$arch\.zip)$"
    $entry = Select-String -LiteralPath (Get-ReleaseFile 'checksums.txt') -Pattern $pattern | Select-Object -Last 1
    if (-not $entry) { throw "checksums.txt lists no archive for windows_$arch." }
    $sum, $name = $entry.Matches[0].Groups[1, 2].Value
    $archive = Get-ReleaseFile $name
    if ((Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash -ne $sum) {
        throw "$name does not have the checksum that checksums.txt gives. Nothing was installed."
    }
    Add-Type -AssemblyName System.IO.Compression.FileSystem
    [IO.Compression.ZipFile]::ExtractToDirectory($archive, $work)
    Install-Binary (Join-Path $work 'stint.exe')
    Write-Host "Installed $(Join-Path $BinDir 'stint.exe') from $name."
    if (-not $NoPath) { Add-ToPath }
} finally {
    Remove-Item -LiteralPath $work -Recurse -Force
}
